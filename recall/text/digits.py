"""Turns the digits of any script, and the separators between them, into ASCII."""

import re

# The zero of each script, which its other nine digits follow. They are listed because Python's own
# tables grow with each version, and all versions must give the same terms.
_ZEROS = (
    "\u0660\u06f0\u07c0\u0966\u09e6\u0a66\u0ae6\u0b66\u0be6\u0c66\u0ce6\u0d66\u0de6\u0e50\u0ed0"
    "\u0f20\u1040\u1090\u17e0\u1810\u1946\u19d0\u1a80\u1a90\u1b50\u1bb0\u1c40\u1c50\ua620\ua8d0"
    "\ua900\ua9d0\ua9f0\uaa50\uabf0\uff10\U000104a0\U00010d30\U00011136\U0001e950"
)
_DIGITS = "".join(f"{zero}-{chr(ord(zero) + 9)}" for zero in _ZEROS)
# The Arabic decimal, thousands and date separators, and the full-width comma and stop.
_SEPARATORS = {"\u066b": ".", "\u066c": ",", "\u060d": "/", "，": ",", "．": "."}
_ARABIC_COMMA = "\u060c"
_TO_ASCII = str.maketrans(
    {chr(ord(zero) + value): str(value) for zero in _ZEROS for value in range(10)}
    | _SEPARATORS
    | {_ARABIC_COMMA: ","}
)
_MAY_DIFFER = re.compile(f"[{_DIGITS}\u066b\u066c\u060c\u060d]")
_ANY = f"[0-9{_DIGITS}]"
# The Arabic comma also parts the items of a list, so it counts only before three digits. Chinese
# parts clauses with a full-width comma, so that counts only among full-width digits.
_NUMBER = re.compile(
    "[０-９]+(?:[，．][０-９]+)*"
    f"|{_ANY}+(?:[\u066b\u066c\u060d]{_ANY}+|{_ARABIC_COMMA}{_ANY}{{3}}(?!{_ANY}))*"
)


def ascii_digits(text: str) -> str:
    """The text with 4,120.50 for ٤٬١٢٠٫٥٠. Its length, and so every offset, stays the same."""
    if text.isascii() or not _MAY_DIFFER.search(text):
        return text
    return _NUMBER.sub(lambda number: number[0].translate(_TO_ASCII), text)
