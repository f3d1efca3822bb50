"""How does a result leave recall? As JSON, with any error turned into a message."""

import json
import logging
from collections.abc import Callable, Mapping
from typing import Any

from .errors import RecallError
from .paths import shown

logger = logging.getLogger(__name__)

Result = Mapping[str, Any]


def attempt(action: Callable[[], Result]) -> Result:
    try:
        return action()
    except RecallError as error:
        return {"error": str(error)}
    except ModuleNotFoundError as error:
        advice = "Install recall's dependencies into Hermes's Python, as its README shows."
        return {"error": f"recall needs the {error.name} package. {advice}"}
    except Exception as error:
        logger.exception("recall failed")
        return {"error": f"recall failed unexpectedly ({error!r:.200}). Please report this."}


def problem_in(work: Callable[[], object]) -> str:
    """For work that no one waits for: the message of its error, if it had one."""
    return str(attempt(lambda: {"done": work()}).get("error", ""))


def to_json(result: Result) -> str:
    return shown(json.dumps(result, ensure_ascii=False))
