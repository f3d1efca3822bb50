"""How is raised text written on the line? Ten to the sixth must not read as 106."""

import re

_BASE = re.compile(r"(?<![\d^])(?<!\^[-−+])\d+\Z")


def raised(before: str, text: str) -> str:
    """`text` as it follows `before`. The raised parts of "1st" and "m2" need no mark."""
    is_exponent = re.match(r"[-−+\d]", text) and _BASE.search(before[-30:])
    return f"^{text}" if is_exponent else text
