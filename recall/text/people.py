"""Puts the names and addresses of mail headers in the form in which they are compared."""

import re

from .normalisation import fold, normalised
from .passages import printable

# As in `"Smith, Jane" <jane@example.org>`. Outlook leaves out the quotes.
_SURNAME_FIRST = re.compile(r'(?:^|, |")([^"<>@,]{1,60}), ([^"<>@,]{1,60}?)"? <')
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")  # `fold` is for words, and would drop an @ or a space


def compared_form(text: str) -> str:
    """The text without case, accents, double quotes or extra spaces."""
    plain = " ".join(normalised(printable(text)).replace('"', "").replace("’", "'").split())
    # Symbols fold to nothing, and an empty filter would pass everything.
    return _NOT_ASCII.sub(lambda found: fold(found[0]) or found[0], plain).lower()


def searched_form(header: str) -> str:
    """The `compared_form` of a header, and a line for each name that it gives surname first."""
    turned = [f"{given} {surname}" for surname, given in _SURNAME_FIRST.findall(header)]
    return "\n".join(map(compared_form, [header, *turned]))


def name_words(text: str) -> set[str]:
    """The words of names and addresses, in their `compared_form`. "Anna's" gives "anna"."""
    return set(re.findall(r"[^\W_]+", re.sub(r"'s\b", "", compared_form(text))))
