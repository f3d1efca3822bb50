"""Turns OCR on and off, and reports its engine and the files that wait for one."""

from collections.abc import Collection

from ..errors import BadArgument
from ..indexing.ocr_setup import engine_for, install_advice, installed_engine, is_enabled
from ..indexing.run import run
from ..profile import Profile
from ..results import Ocr
from ..store.choices import editing_choices, load_choices
from ..store.index import Index
from ..support.deadline import Deadline
from ..support.paths import within
from ..support.wording import plural
from ..workers.interpreter import how_to_install, obstacle, outdated
from . import install
from .install import NOTHING_IS_SENT, Say, quietly
from .tally import tally
from .visible_index import visible


def download_notice(profile: Profile) -> str:
    """What to say before turning it on. Empty if there is nothing to download."""
    if not profile.settings.ocr:
        raise BadArgument("The ocr setting is off, which rules OCR out. Set it to true first.")
    # `on` undoes `off` without a download, and Tesseract serves where rapidocr cannot be had.
    engine = installed_engine(profile)
    if (engine == "tesseract" and not is_enabled(profile)) or (engine and obstacle(profile, "ocr")):
        return ""
    if not install.is_needed(profile, "ocr"):
        return ""
    return f"{install.notice('ocr')} {NOTHING_IS_SENT}"


def set_up(profile: Profile, say: Say = quietly) -> Ocr:
    """Install what is missing, and turn it on. The next index run reads the scans that wait."""
    if notice := download_notice(profile):
        say(notice)
        install.install(profile, "ocr", say)
    with editing_choices(profile.data) as choices:
        choices.ocr = True
    return status(profile)


def turn_on(profile: Profile, say: Say = quietly) -> Ocr:
    """Set it up, and read scans for one run's budget. Later runs read the rest."""
    if waiting := set_up(profile, say)["waiting"]:
        say(f"Reading {plural(waiting, 'file')}.")
        settings, roots = profile.settings, load_choices(profile.data).roots
        run(profile, roots, Deadline(settings.budget_s), settings.max_files)
    return status(profile)


def turn_off(profile: Profile) -> Ocr:
    """The text that has been read is kept, and so are the packages."""
    with editing_choices(profile.data) as choices:
        choices.ocr = False
    return status(profile)


def status(profile: Profile) -> Ocr:
    with visible(profile) as index:
        return status_in(profile, index)


def status_in(profile: Profile, index: Index) -> Ocr:
    enabled, engine = is_enabled(profile), engine_for(profile)
    files = list(index.catalog.files_for_ocr())
    failed = [f"{file.label} ({file.detail})" for file in files if file.ocr_failures]
    result = Ocr(enabled=enabled, engine=engine, waiting=len(files), failed=tally(failed))
    if not engine:
        result["install"] = install_advice(profile)
    if enabled and engine != "rapidocr" and (problem := outdated(profile, "ocr")):
        result["problem"] = problem
    return result


def check(profile: Profile) -> str:
    """Run the engine. Empty if it works or OCR is off, and otherwise what to do."""
    if not is_enabled(profile):
        return ""
    if not (engine := installed_engine(profile)):
        return install_advice(profile)
    if engine == "tesseract":
        return outdated(profile, "ocr")
    why = install.fault(profile, "ocr")
    return why and f"OCR does not work properly ({why}). {how_to_install(profile, 'ocr')}"


def missing_engine_advice(profile: Profile) -> str:
    """Empty if there is an engine, or if the user has turned OCR off."""
    return install_advice(profile) if is_enabled(profile) and not installed_engine(profile) else ""


def unread_scans_note(profile: Profile, index: Index, roots: Collection[str]) -> str:
    """A line on the scans in these roots that no engine is there to read."""
    files = [
        file
        for file in index.catalog.files_for_ocr()
        if any(within(file.path, root) for root in roots)
    ]
    if not (files and (advice := missing_engine_advice(profile))):
        return ""
    # The pictures in a typed document, such as a logo, are no reason to install anything.
    scans = sum(
        bool(file.reason or ((stored := index.documents.get(file.document or 0)) and stored.scans))
        for file in files
    )
    return f"Scans and pictures not read: {plural(scans, 'file')}. {advice}" if scans else ""
