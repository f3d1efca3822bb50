"""Converts loosely typed values: models and config files give "8" for 8, or a string for a list.

Each function takes the name of the argument or setting first, for its error message.
"""

import datetime
import json
import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress

from ..errors import BadArgument
from ..text.periods import periods

_YES = {"true", "yes", "on", "1"}
_NO = {"false", "no", "off", "0"}
_MAX_DATE_CHARS = 80


def as_bool(name: str, value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _YES | _NO:
        raise _bad_value(name, "true or false", value)
    return word in _YES


def as_float(name: str, value: object, minimum: float = 0) -> float:
    try:
        number = float(str(value))
    except ValueError:
        raise _bad_value(name, "a number", value) from None
    if not math.isfinite(number) or number < minimum:
        raise _bad_value(name, f"a number from {minimum:g} up", value)
    return number


def as_int(name: str, value: object, minimum: float = 0) -> int:
    number = as_float(name, value, minimum)
    if not number.is_integer():
        raise _bad_value(name, "a whole number", value)
    return int(number)


def as_text(name: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float | os.PathLike):
        raise _bad_value(name, "text", value)
    return str(value)


def as_list(name: str, value: object) -> list[str]:
    """A list, a list written as JSON, or one item. Commas never split: folder names have them."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = json.loads(value)
        except ValueError:
            if value.find("]") == len(value.rstrip()) - 1:
                raise _bad_value(name, 'a list such as ["one", "two"]', value) from None
    items = value if isinstance(value, list | tuple) else [value]
    return [text for item in items if (text := as_text(name, item)).strip()]


def as_fields(name: str, value: object) -> dict[str, list[str]]:
    """An object, one written as JSON, or `key=value`; or a list of these."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            value = json.loads(value)
    elif isinstance(value, str) and (found := re.fullmatch(r"([^=:]+)[=:](.*)", value)):
        value = {found[1]: found[2]}
    fields: dict[str, list[str]] = {}
    if isinstance(value, list):
        for key, values in (pair for each in value for pair in as_fields(name, each).items()):
            fields.setdefault(key, []).extend(values)
        return fields
    if not isinstance(value, Mapping):
        raise _bad_value(name, 'keys with values, such as {"tags": "tax"} or tags=tax', value)
    for key, values in value.items():
        items = values if isinstance(values, list | tuple) else [values]
        if any(isinstance(item, Mapping | list) for item in items):
            raise _bad_value(name, 'flat; name a nested key as "outer.inner"', value)
        fields[str(key)] = ["" if item is None else str(item) for item in items] or [""]
    return fields


def as_date(name: str, value: object, *, last: bool = False) -> datetime.date:
    """The first day of a period such as "2026-03" or "last year", or with `last` its last."""
    text = str(value).strip()
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(text).date()
    found = periods(text, datetime.date.today()) if len(text) < _MAX_DATE_CHARS else []
    if len(found) > 1:
        choices = " or ".join(str(period.first) for period in found)
        raise BadArgument(f"{name} is ambiguous: {text!r} may be {choices}. Give one of those.")
    if not found:
        examples = '2026-03-31, "March 2026", "Q2 2026", "last year" or "3 months ago"'
        raise _bad_value(name, f"a date such as {examples}", value)
    return found[0].last if last else found[0].first


def as_day(name: str, value: object) -> datetime.date:
    """A date that names one day, not a longer period."""
    if (day := as_date(name, value)) != as_date(name, value, last=True):
        raise BadArgument(f"{name} must be one day, such as 2026-03-14, not {value!r}.")
    return day


def _bad_value(name: str, expected: str, value: object) -> BadArgument:
    return BadArgument(f"{name} must be {expected}, not {repr(value)[:80]}.")
