"""What a document is before it is written to disk."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from .dates import spelled


class Document(NamedTuple):
    """One file: its suffix picks the format, and each line of `text` is a paragraph or row."""

    path: str
    day: date
    text: str
    attachments: tuple[tuple[str, str], ...] = ()


class OneOff(NamedTuple):
    """A document dated relative to today.

    `when` is a number of days ago, or (years ago, month, day). In the text, an indented line
    continues the line before it, and {date}, {numeric}, {year} and {next_year} are filled in.
    """

    path: str
    when: int | tuple[int, int, int]
    text: str
    attachments: tuple[tuple[str, str], ...] = ()

    def dated(self, today: date) -> Document:
        if isinstance(self.when, int):
            day = today - timedelta(days=self.when)
        else:
            years_ago, month, day_of_month = self.when
            day = date(today.year - years_ago, month, day_of_month)
        attachments = tuple((name, _filled(text, day)) for name, text in self.attachments)
        return Document(self.path, day, _filled(self.text, day), attachments)


def _filled(text: str, day: date) -> str:
    return re.sub(r"\n +", " ", text.strip()).format(
        date=spelled(day), numeric=f"{day:%d.%m.%Y}", year=day.year, next_year=day.year + 1
    )
