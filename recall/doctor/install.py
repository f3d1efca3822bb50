"""Checks Python, the dependencies, SQLite and the data folder."""

import os
import platform
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing

from ..profile import Profile
from ..support import fs
from . import dependencies
from .findings import Finding, command

_FULL_BYTES, _LOW_BYTES = 10**7, 5 * 10**8


def python() -> Iterator[Finding]:
    # An older one cannot import recall at all.
    yield Finding("python", "ok", f"{platform.python_version()}, at {sys.executable}")


def packages(profile: Profile) -> Iterator[Finding]:
    lacks, install = dependencies.problem()
    if not lacks:
        count = len(dependencies.wanted())
        yield Finding("dependencies", "ok", f"All {count} are installed, within their ranges.")
    elif profile.hermes_root and sys.prefix == sys.base_prefix:
        # A Hermes that manages its packages runs on a bare Python, and drops what pip adds.
        fix = f"hermes plugins enable recall\nOr, if that installs nothing:\n{install}"
        yield Finding("dependencies", "fault", f"{lacks}.", fix)
    else:
        yield Finding("dependencies", "fault", f"{lacks}.", install)


def sqlite() -> Iterator[Finding]:
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("CREATE VIRTUAL TABLE words USING fts5(text)")
        except sqlite3.OperationalError:
            fix = "Install recall with a Python from python.org, or from:\nuv python install"
            yield Finding("sqlite", "fault", f"{sqlite3.sqlite_version} lacks FTS5.", fix)
        else:
            yield Finding("sqlite", "ok", f"{sqlite3.sqlite_version}, with FTS5")


def data_folder(profile: Profile) -> Iterator[Finding]:
    data = profile.data
    nearest = next(folder for folder in (data, *data.parents) if fs.lexists(folder))
    if not fs.isdir(nearest):
        fix = f"If it is a link, connect its drive. Otherwise move {nearest} away."
        yield Finding("data", "fault", f"{nearest} is not a folder.", fix)
        return
    ours = [nearest, *data.glob("recall-*")]
    if barred := [str(each) for each in ours if not os.access(each, os.R_OK | os.W_OK)]:
        fix = "Give your account full control of it."
        if sys.platform != "win32":
            fix = command("chmod", "u+rwX", *barred)
            if any(fs.lstat(each).st_uid != os.getuid() for each in barred):
                fix = f"As root:\n{command('chown', '-R', os.getuid(), *barred)}"
        yield Finding("data", "fault", f"recall cannot write to {', '.join(barred)}.", fix)
    elif nearest == data and os.name != "nt" and data.stat().st_mode & 0o077:
        fix = command("chmod", "700", data)
        yield Finding("data", "fault", f"Other accounts can look into {data}.", fix)
    free = shutil.disk_usage(nearest).free
    room = (
        f"{data}, with {free / 1e9:,.1f} GB free"
        if free > 1e9
        else f"{data}, with only {free // 10**6} MB free"
    )
    if free < _LOW_BYTES:
        fix = "Free some space, or move that folder to a larger disk and leave a link."
        yield Finding("data", "fault" if free < _FULL_BYTES else "note", room, fix)
    else:
        yield Finding("data", "ok", room)
