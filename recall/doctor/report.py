"""Runs the checks in order. One that fails does not stop the rest."""

from collections.abc import Callable, Iterable

from ..api.responses import Result
from ..errors import RecallError
from ..profile import Profile
from ..support.hermes_home import default_home
from ..support.version import PLUGIN_FOLDER, version
from . import dependencies, install
from .findings import Finding
from .hermes import hermes
from .settings import settings, usable_settings

# A check's name, and its findings, which are made only as they are asked for.
_Checks = Iterable[tuple[str, Iterable[Finding]]]


def examine(load_profile: Callable[[], Profile], *, in_hermes: bool, only_install: bool) -> Result:
    """The report. Where the profile does not load, the checks use the settings that are right."""
    try:
        profile, failure = load_profile(), None
    except (RecallError, ImportError) as error:
        home, failure = default_home(), error
        profile = Profile(home, usable_settings(home), hermes_root=home if in_hermes else None)
    findings = _run(_of_install(profile, failure))
    if not only_install:
        try:
            findings += _run(_of_work(profile))
        except ImportError as error:
            findings.append(_without_package("index", error))
        findings += _run([("hermes", hermes(profile))])
    faults = sum(each.status == "fault" for each in findings)
    checks = [each._asdict() for each in findings]
    return {"version": version(), "folder": str(PLUGIN_FOLDER), "faults": faults, "checks": checks}


def _run(checks: _Checks) -> list[Finding]:
    findings: list[Finding] = []
    for name, check in checks:
        try:
            findings.extend(check)
        except ImportError as error:
            findings.append(_without_package(name, error))
        except (RecallError, OSError) as error:  # ours say what to do
            findings.append(Finding(name, "fault", str(error)))
    return findings


def _without_package(name: str, error: ImportError) -> Finding:
    if dependencies.unmet():
        return Finding(name, "note", "It cannot be checked until the dependencies are there.")
    fix = dependencies.install_command("--force-reinstall", *dependencies.wanted())
    return Finding(name, "fault", f"A package is installed, but does not load: {error}.", fix)


def _of_install(profile: Profile, failure: Exception | None) -> _Checks:
    yield "python", install.python()
    yield "dependencies", install.packages(profile)
    yield "sqlite", install.sqlite()
    yield "settings", settings(profile, failure)
    yield "data", install.data_folder(profile)


def _of_work(profile: Profile) -> _Checks:
    """The checks whose imports need the dependencies."""
    from .server import queue, server

    yield "queue", queue(profile)
    if profile.settings.server_url:
        yield "server", server(profile)
        return
    from . import readers
    from .index import index

    recall = "hermes recall" if profile.hermes_root else "recall"
    yield "index", index(profile, recall)
    yield "workers", readers.worker(profile)
    yield "ocr", readers.text_recognition(profile, recall)
    yield "meaning", readers.meaning(profile, recall)
    yield "libreoffice", readers.office()
