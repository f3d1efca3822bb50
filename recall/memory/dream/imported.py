"""Dreams over imported turns, oldest first, for as many passes as the person asks."""

from collections.abc import Callable

from ...errors import BadArgument, Busy, ModelError
from ...profile import Profile
from ...results import DreamResult
from ...support.wording import plural
from ..state import load_state, pending
from .draft import Model
from .run import dream

DEFAULT_PASSES = 5


def dream_imported(
    profile: Profile, model: Model, passes: int, say: Callable[[str], None], *, is_dry: bool
) -> DreamResult:
    """Each pass is saved by itself, and the next run goes on from there. A dry run makes one."""
    if passes < 1:
        raise BadArgument("--passes must be 1 or more.")
    if not pending(profile, load_state(profile), imported=True):
        return DreamResult(turns=0, turns_pending=0, changed=[], note="No imported turn waits.")
    result = dream(profile, model, is_dry=is_dry, of_imported=True)
    for _ in range(0 if is_dry else passes - 1):
        if not result["turns_pending"]:
            break
        say(done := f"{plural(result['turns'], 'turn')} folded in so far.")
        try:
            later = dream(profile, model, of_imported=True)
        except (ModelError, Busy) as error:
            raise ModelError(f"{done} The next pass failed. {error}") from error
        later["turns"] += result["turns"]
        later["changed"] = list(dict.fromkeys(result["changed"] + later["changed"]))
        result = later
    return result
