"""Makes a dataclass from JSON that another program sent, checking it against the annotations."""

import math
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints, is_typeddict

from ..errors import BadArgument

T = TypeVar("T")


def from_json(kind: type[T], name: str, value: object) -> T:
    """An unknown key is ignored, as it may be a later release's. `name` is for the error."""
    converted: T = _converted(kind, name, value)
    return converted


def _converted(kind: Any, name: str, value: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if isinstance(value, dict) and (is_dataclass(kind) or is_typeddict(kind)):
        known = get_type_hints(kind)
        given = {k: _converted(known[k], f"{name}.{k}", value[k]) for k in known if k in value}
        if missing := sorted(_required(kind) - given.keys()):
            raise BadArgument(f"{name}.{missing[0]} is missing.")
        return kind(**given)
    if parts[1:] == (NoneType,):
        return None if value is None else _converted(parts[0], name, value)
    if origin is dict and isinstance(value, dict):
        return {key: _converted(parts[1], name, each) for key, each in value.items()}
    if origin is list and isinstance(value, list):
        return [_converted(parts[0], name, each) for each in value]
    if origin is tuple and isinstance(value, list) and len(value) == len(parts):
        return tuple(_converted(part, name, each) for part, each in zip(parts, value, strict=True))
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind in (str, int, bool) and type(value) is kind:
        return value
    raise BadArgument(f"{name} has a value of the wrong type.")


def _required(kind: Any) -> set[str]:
    if is_typeddict(kind):
        return set(kind.__required_keys__)
    return {f.name for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING}
