"""The calls that turn OCR and search by meaning on and off."""

from collections.abc import Mapping

from ..api import background
from ..api.responses import Result
from ..errors import BadArgument
from ..operations import ocr, semantic
from ..profile import Profile
from ..store.extras import Extra
from ..support import coercion

_Arguments = Mapping[str, object]


def features(profile: Profile, arguments: _Arguments) -> Result:
    profile.require_local()
    # The jobs come first: one that has ended by now has stored all its work.
    ocr_job, semantic_job = _setup(profile, "ocr"), _setup(profile, "semantic")
    scans, meaning = ocr.status(profile), semantic.status(profile)
    return {
        "ocr": _state(scans, ocr_job, is_on=bool(scans["engine"])),
        "semantic": _state(meaning, semantic_job, is_on=meaning["enabled"]),
    }


def download_notice(profile: Profile, arguments: _Arguments) -> Result:
    notice_for = ocr.download_notice if _named(arguments) == "ocr" else semantic.download_notice
    profile.require_local()
    return {"notice": notice_for(profile)}


def turn(profile: Profile, arguments: _Arguments) -> Result:
    profile.require_local()
    feature = _named(arguments)
    if coercion.as_bool("on", arguments.get("on")):
        return {"step": background.start_setup(profile, feature).step}
    return ocr.turn_off(profile) if feature == "ocr" else semantic.turn_off(profile)


def _named(arguments: _Arguments) -> Extra:
    if arguments.get("feature") not in ("ocr", "semantic"):
        raise BadArgument("feature must be ocr or semantic.")
    return "ocr" if arguments["feature"] == "ocr" else "semantic"


def _setup(profile: Profile, feature: Extra) -> dict[str, str]:
    """The step that its last job is at, or why that failed."""
    if not (job := background.last_setup(profile, feature)):
        return {}
    if not job.future.done():
        return {"step": job.step or "Setting it up…"}
    return {"problem": job.progress()}


def _state(status: Result, job: dict[str, str], *, is_on: bool) -> Result:
    problem = job.get("problem") or status.get("problem", "")
    return job | {"is_on": is_on, "waiting": status.get("waiting", 0), "problem": problem}
