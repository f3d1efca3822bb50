"""Finds the parts of a web address that let anyone who has it sign in or fetch a private file."""

import re
from collections.abc import Iterator

from .rows import Span

_ADDRESS = re.compile(r"://[^\s/?#<>\"']{1,300}+(?P<rest>[^\s<>\"'`]{1,4000}+)")
# Also of an address that is encoded inside another.
_PARAMETER = re.compile(r"(?:[?&#;]|%3F|%26)(?P<name>[\w.-]{1,40})(?:=|%3D)", re.IGNORECASE)
_VALUE = re.compile(r"(?![${])(?>(?:(?!%26)[^&#()\[\]])+)")
_PASSWORD = re.compile(r"(?:.*[_.-])?(?:pass(?:w(?:or)?d|code)?|pwd?|otp|pin)", re.IGNORECASE)
_SECRET = re.compile(
    r"(?!.*(?:page|next|continuation))(?:.*(?:token|secret|signature|credential|jwt|hmac"
    r"|sess(?:ion)?_?id|(?:api|access|auth|login|reset|rl)[_-]?key"
    r"|(?:oob|auth|login|reset|verification|access)[_-]?code)|sig|auth|tempauth|session|magic)",
    re.IGNORECASE,
)
_SIGNING_IN = (
    r"reset|recover|forgot|passw(?:or)?[dt]|magic|(?:log|sign)[ _-]?[io]n|verif(?:y|ication)"
    r"|activat(?:e|ion)|one[ _-]?time"
    r"|(?<![a-z])(?:o?auth|sso|otp|token|invit(?:e|ation))s?(?![a-z])"
    r"|confirm[ _-]?(?:your |my )?(?:e-?mail|account)|e-?mail[ _/-]?confirm"
)
_SIGNING_IN_PATH = re.compile(_SIGNING_IN, re.IGNORECASE)
# A mailing service's own address hides what it leads to, and only the label tells.
_SIGNING_IN_LABEL = re.compile(
    r"(?:passw(?:or)?[dt]|mot de passe|contraseña|wachtwoord|magic link|\b(?:log|sign)(?: me)? ?in"
    r"|anmelden|einloggen|se connecter|iniciar sesión"
    r"|(?:verify|confirm|activate) (?:\w+ )?(?:e-?mail|account))\b"
    r"(?![^<>]*\b(?:pay|track|invoice|bill))[^<>.|\n]{0,40}\s{0,4}[<(]?https?\Z",
    re.IGNORECASE,
)
_PART = re.compile(r"(?<=[/=#?])[\w.~%+-]{12,}+(?:={1,2}(?![\w%]))?")
# Words and numbers that are joined, as in an article's name, are not random.
_READABLE = re.compile(
    r"(?>(?:(?:(?:[A-Z]?[a-z]{2,14}+){1,5}|[A-Za-z]|[A-Z]{2,5}|\d{1,10})(?:[_.+-]++|%[2-4][\dA-F]|\Z))+)"
)
_MIN_SECRET = 6
_LABEL_CHARS = 90


def secrets_in_addresses(text: str) -> Iterator[Span]:
    for address in _ADDRESS.finditer(text) if "://" in text else ():
        start = address.start("rest")
        end = start + len(address["rest"].rstrip(".,;:!?*"))
        for each in _PARAMETER.finditer(text, start, end):
            is_password = _PASSWORD.fullmatch(each["name"])
            is_secret = is_password or _SECRET.fullmatch(each["name"])
            value = _VALUE.match(text, each.end(), end) if is_secret else None
            if value and (is_password or len(value[0]) >= _MIN_SECRET):
                yield value.span()
        if _is_for_signing_in(text, address):
            parts = _PART.finditer(text, start, end)
            yield from (part.span() for part in parts if not _READABLE.fullmatch(part[0]))


def _is_for_signing_in(text: str, address: re.Match[str]) -> bool:
    # Only short names count: a word may turn up by chance in a long random part, or in a title.
    path = address["rest"].partition("?")[0]
    names = (name for name in re.split(r"[/#]", path) if len(name) <= 24 and name.count("-") < 3)
    if any(map(_SIGNING_IN_PATH.search, names)):
        return True
    start = address.start()
    return bool(_SIGNING_IN_LABEL.search(text, max(start - _LABEL_CHARS, 0), start))
