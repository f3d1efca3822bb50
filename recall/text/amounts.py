"""Which number does this spelling mean? 4,120.00 and 4.120,00 and 4 120,00 are all 4120."""

import re

_END = r"(?![0-9]|[.,][0-9])"
# With marks for thousands, or a decimal comma. Other numbers are ordinary words.
PUNCTUATED = (
    r"(?<![0-9][.,])(?:"
    r"[1-9][0-9]{0,2}(?:(?:,[0-9]{2}){0,3}(?:,[0-9]{3})+|(?:['’][0-9]{3})+)(?:\.[0-9]+)?"
    r"|[1-9][0-9]{0,2}(?:[.'’][0-9]{3})+,[0-9]{1,2}"
    rf"|[0-9]+,[0-9]{{1,2}}){_END}"
)
# These may as well be numbers that stand side by side, so their parts are words too.
SPACED = re.compile(
    rf"[1-9](?<![0-9.,/:-][1-9])[0-9]{{0,2}}(?:[ \xa0\u2009\u202f][0-9]{{3}})+"
    rf"(?:[.,][0-9]{{1,2}})?{_END}"
)
_DECIMAL_COMMA = re.compile(r"(.*),([0-9]{1,2})")
_DOTTED = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+")
_WITH_CENTS = re.compile(r"([0-9]+)\.([0-9]{1,2})")
_NOT_IN_A_NUMBER, _PADDING = re.compile(r"[^0-9.]"), re.compile(r"^0+(?=[1-9][0-9]+$)")
_DIGITS_ALIKE = bytes.maketrans(b"123456789\xa0\x89\xaf", b"000000000" + b"\x80" * 3)
_ZEROS_AFTER_A_SPACE = re.compile(b"000(?:(?<=0 000)|(?<=\x80000))")


def may_be_spaced(encoded: bytes) -> bool:
    """A quick test, on UTF-8, that spares most texts the search for `SPACED`."""
    alike = encoded.translate(_DIGITS_ALIKE)
    return bool(_ZEROS_AFTER_A_SPACE.search(alike))


def numbers(spelling: str) -> tuple[str, ...]:
    """The number, and then any other that it may be meant or remembered as."""
    if comma := _DECIMAL_COMMA.fullmatch(spelling):
        spelling = f"{comma[1].replace('.', '')}.{comma[2]}"
    number = _NOT_IN_A_NUMBER.sub("", spelling)
    if _DOTTED.fullmatch(number):
        return number, number.replace(".", "")
    if not (parts := _WITH_CENTS.fullmatch(number)):
        unpadded = _PADDING.sub("", number)  # scan0041 is scan 41
        return tuple(dict.fromkeys([number, unpadded]))
    whole, cents = parts.groups()
    if cents == "00":
        return (whole,)
    # 2.1 and 2.10 may be versions. Nobody remembers the cents of a large amount.
    padded = f"{whole}.{cents:0<2}" if len(whole) > 1 else number
    return (padded, whole) if len(whole) > 2 else (padded,)


def in_thousands(spelling: str) -> str:
    """250000 for 250k; empty for any other word."""
    found = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,2})?)[kK]", spelling)
    return str(round(float(found[1]) * 1000)) if found else ""
