"""Installs an extra's packages in the data folder: beside what is there, tried, then put to use."""

from collections.abc import Callable

from ..errors import InstallError, RecallError
from ..profile import Profile
from ..store.extras import Extra, new_folder
from ..workers.interpreter import PURPOSES, Interpreter, interpreter_for, obstacle
from ..workers.messages import MEMORY_PER_FILE, RemoteCall
from ..workers.pool import Pool, call_once, model_pool

Say = Callable[[str], None]  # is given a sentence at each step

NOTHING_IS_SENT = "Nothing of yours is sent."
_CONTENTS = {
    "ocr": "rapidocr with its models (about 150 MB, and 400 MB on disk)",
    "semantic": "onnxruntime and a tokenizer (about 60 MB, and 200 MB on disk)",
}
_TRIAL_SECONDS = 180


def quietly(sentence: str) -> None:
    """A `Say` for a caller that shows no progress."""


def notice(extra: Extra) -> str:
    return f"This downloads {_CONTENTS[extra]} from the Python package index, into recall's folder."


def fault(profile: Profile, extra: Extra) -> str:
    """Why the extra's packages do not work in this profile's workers. Empty if they do."""
    interpreter = interpreter_for(profile, extra)
    if extra == "ocr":  # its usual worker may be busy with a long scan
        return _fault_of(interpreter, extra)
    pool = model_pool(profile, for_indexing=True, background=profile.is_background)
    return _fault_of(interpreter, extra, pool)


def is_needed(profile: Profile, extra: Extra) -> bool:
    """Whether the packages have to be installed. Raises if so, and recall cannot do it."""
    if (why := fault(profile, extra)) and (advice := obstacle(profile, extra)):
        raise InstallError(f"The workers cannot do {PURPOSES[extra]} ({why}). {advice}")
    return bool(why)


def install(profile: Profile, extra: Extra, say: Say) -> None:
    from ..support.pip_install import install_into

    try:
        with new_folder(profile.data.absolute(), extra) as folder:
            install_into(folder, extra, say)
            say("Checking that it works.")
            if why := _fault_of(Interpreter(packages=str(folder)), extra):
                raise InstallError(f"They do not work here ({why}).")
    except RecallError as error:
        failed = f"The packages for {PURPOSES[extra]} were not installed, and nothing has changed."
        raise InstallError(f"{failed} {error}") from error


def _fault_of(interpreter: Interpreter, extra: Extra, pool: Pool | None = None) -> str:
    call = RemoteCall("workers.trials", extra, (), _TRIAL_SECONDS, MEMORY_PER_FILE)
    try:
        reply = pool.call(call).result() if pool else call_once(interpreter, call)
    except RecallError:
        if not interpreter.packages:
            raise
        return "a worker does not start with them"
    if reply.failure == "missing_library":
        return f"{reply.detail or 'a package'} is missing or does not load"
    return reply.detail or reply.failure
