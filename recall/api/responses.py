"""Turns errors into messages, and results into JSON that is safe to print."""

import json
import logging
import re
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import RecallError
from ..support.paths import display_path

logger = logging.getLogger(__name__)

Result = Mapping[str, Any]

# These control a terminal or reorder its text, and json.dumps does not escape them.
_CONTROL_CHARACTERS = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def attempt(action: Callable[[], Result]) -> Result:
    """The action's result, or `{"error": message}` if it raises."""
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


def error_message_of(work: Callable[[], object]) -> str:
    """Run background work, and return the message of its error, or "" if it succeeds."""
    return str(attempt(lambda: {"done": work()}).get("error", ""))


def split_image(result: Result) -> tuple[Result, Result | None]:
    """The result without its image's data, which no model can read as text, and the image."""
    if not (image := result.get("image")):
        return result, None
    return {**result, "image": {key: image[key] for key in image if key != "data"}}, image


def to_json(result: Result) -> str:
    text = display_path(json.dumps(result, ensure_ascii=False))
    return _CONTROL_CHARACTERS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
