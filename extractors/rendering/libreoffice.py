"""Converts a document with LibreOffice, with its macros and remote content off."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

SECONDS = 90
# Its installers for macOS and Windows leave PATH alone.
_MAC_FOLDERS = ("/Applications", "~/Applications")
_WINDOWS_VARIABLES = ("PROGRAMFILES", "PROGRAMFILES(X86)")

_SETTINGS = {
    "Office.Common/Security/Scripting": {
        "DisableMacrosExecution": "true",
        "MacroSecurityLevel": "3",
        "DisableActiveContent": "true",
        "BlockUntrustedRefererLinks": "true",  # linked pictures, on the web or on this disk
    },
    "Office.Writer/Content/Update": {"Link": "0"},  # never
    "Office.Calc/Content/Update": {"Link": "1"},  # which is never, in Calc
    # Each slide must be the page of its number.
    "Office.Common/Filter/PDF/Export": {"ExportHiddenSlides": "true"},
    "Office.Common/Misc": {"UseLocking": "false"},
}


class ConversionError(Exception):
    """LibreOffice gave no file."""


def find_program() -> str:
    """LibreOffice's path. Empty if it is not installed."""
    folders = [Path(each).expanduser() / "LibreOffice.app/Contents/MacOS" for each in _MAC_FOLDERS]
    roots = filter(None, map(os.environ.get, _WINDOWS_VARIABLES))
    folders += [Path(root, "LibreOffice", "program") for root in roots]
    installed = os.pathsep.join(map(str, folders))
    found = shutil.which("soffice") or shutil.which("libreoffice")
    return found or shutil.which("soffice", path=installed) or ""


def private_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix=f"recall-{os.getpid()}-", ignore_cleanup_errors=True)


def remove_folders_of(pid: int) -> None:
    """Remove the copies that a process left by being ended in the middle of a conversion."""
    for folder in Path(tempfile.gettempdir()).glob(f"recall-{pid}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def abandon() -> None:
    """End this process's conversion, and leave nothing of it."""
    for each in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            each.kill()
    remove_folders_of(os.getpid())


def convert(
    program: str,
    data: bytes,
    extension: str,
    folder: Path,
    memory: int,
    target: str = "pdf",
    import_filter: str = "",
) -> bytes:
    """All that LibreOffice writes goes into `folder`, which the caller must remove."""
    source, profile = folder / f"document.{extension}", folder / "profile"
    source.write_bytes(data)
    command = [program, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    command += [f"--infilter={import_filter}"] if import_filter else []
    command += ["--convert-to", target, "--outdir", str(folder), str(source)]
    # A request that the settings do not stop goes to this proxy, which accepts no connection.
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        _write_settings(profile, proxy.getsockname()[1])
        _run(command, folder, memory)
    try:
        return source.with_suffix(f".{target}").read_bytes()
    except FileNotFoundError:
        raise ConversionError("it could not open the file") from None


def _write_settings(profile: Path, proxy_port: int) -> None:
    proxy = {"ooInetProxyType": "2", "ooInetNoProxy": ""}
    for scheme in ("HTTP", "HTTPS", "FTP"):
        proxy[f"ooInet{scheme}ProxyName"] = "127.0.0.1"
        proxy[f"ooInet{scheme}ProxyPort"] = str(proxy_port)
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse">'
        f"<value>{value}</value></prop></item>"
        for path, values in (_SETTINGS | {"Inet/Settings": proxy}).items()
        for name, value in values.items()
    )
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', "utf-8"
    )


def _run(command: list[str], folder: Path, memory: int) -> None:
    process = psutil.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env=os.environ | dict.fromkeys(["TMPDIR", "TMP", "TEMP"], str(folder)),
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    # The program is only a launcher, and its descendants do the work.
    started: set[psutil.Process] = {process}
    deadline = time.monotonic() + SECONDS
    try:
        while process.poll() is None:
            with suppress(psutil.Error):
                started.update(running := process.children(recursive=True))
                if sum(each.memory_info().rss for each in running) > memory:
                    raise ConversionError("it took too much memory")
            if time.monotonic() > deadline:
                raise ConversionError("it took too long")
            time.sleep(0.1)
    finally:
        for each in started:
            with suppress(psutil.Error):
                each.kill()
        process.wait()
