"""Checks that the index opens and is sound, and what it has yet to do."""

from collections.abc import Iterator

from ..errors import DamagedIndex
from ..operations.stats import stats
from ..operations.unlistable import advice
from ..operations.visible_index import visible
from ..profile import Profile
from ..store.choices import load_choices
from ..store.database import checked_format, database_path
from ..store.schema import FORMAT_VERSION
from ..support.wording import counted, plural
from .findings import Finding, command


def index(profile: Profile, recall: str) -> Iterator[Finding]:
    """`recall` is the program's name as the person typed it."""
    load_choices(profile.data)
    path = database_path(profile.data)
    try:
        # Opening it in the usual way would migrate it.
        found = checked_format(profile.data)
    except DamagedIndex:
        yield Finding("index", "fault", f"{path} is damaged.", f"{recall} index --rebuild")
        return
    if not found:
        yield Finding("index", "note", "Nothing is indexed yet.", f"{recall} index ~/Documents")
    elif found > FORMAT_VERSION:
        fix = f"Update recall. Or delete that file, and run:\n{recall} index"
        yield Finding("index", "fault", f"{path} is in a newer recall's format, {found}.", fix)
    elif found < FORMAT_VERSION:
        detail = f"It is sound, in format {found}. Its next use brings it to {FORMAT_VERSION}."
        yield Finding("index", "note", detail, f"{recall} index")
    else:
        yield from _contents(profile, recall)


def _contents(profile: Profile, recall: str) -> Iterator[Finding]:
    found = stats(profile)
    size = f"{plural(found['files'], 'file')} in {plural(len(found['roots']), 'folder')}"
    yield Finding("index", "ok", f"It is sound, in format {FORMAT_VERSION}, with {size}.")
    for root in found["roots_missing"]:
        fix = f"Connect its drive. If it is gone for good:\n{recall} {command('forget', root)}"
        yield Finding("folders", "note", f"{root} is missing or offline.", fix)
    with visible(profile) as current:
        if barred := current.unlistable():
            yield Finding("folders", "note", advice(barred), f"{recall} index")
    pending = dict(found["pending"])
    if not found["ocr"]["engine"]:
        pending.pop("ocr", 0)  # no run would do it, and the check of OCR says why
    if pending:
        yield Finding("pending", "note", f"Work is waiting: {counted(pending)}.", f"{recall} index")
    if failed := sum(each["count"] for each in found["failed"].values()):
        detail = f"{plural(failed, 'file')} could not be read."
        yield Finding("files", "note", detail, f"To see which, and why:\n{recall} stats")
