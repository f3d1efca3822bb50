"""Which values does a label or a column heading give away as passwords or keys?"""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_LABEL = re.compile(
    r"(pass(?:word|wd|phrase|wort|code)|pwd|(?<=de )passe|contrase[ñÑ]a)|secret|token|key"
)
_OPENINGS = [re.compile(start) for start in ("p(?:ass|wd)", "contras", "secret", "token", "key")]

# "Key" is an ordinary word too, so what comes soon after it must itself look like one.
_RUN = r"[A-Za-z0-9+/=_.~-]"
_RANDOM = rf"(?={_RUN}{{0,200}}\d)(?={_RUN}{{0,200}}[A-Za-z0-9+/]{{12}}){_RUN}{{15,4000}}[\w=]"
_KEY_VALUE = re.compile(
    rf"""(?:["'*`]{{0,2}} ?(?:=>|[:=|>])[ \t*"'`]{{0,8}}(?=\w{{0,200}}[A-Za-z])"""
    rf"""|(?![a-z])[^.!?]{{0,50}}?[\s"'`](?=\w{{0,200}}[a-z])(?![\w.]{{0,60}}/[a-z]+/))"""
    rf"(?P<value>{_RANDOM})(?![@:])"
)
_PASSWORD_VALUE = re.compile(
    r"""["'*`]{0,2}(?: \([^()\n]{1,30}\)| for(?: [\w.'-]{1,30}){1,4}?(?=:| is))?[ \t]{0,9}"""
    r"""(?:(?P<sign>=>|:=|[:=|>])|(?P<prose>(?:ist?|est?)\b:?)|(?<= ))[ \t*]{0,9}"""
    r"""(?P<below>(?<=[:* ])\n\s{0,9}(?:```\w{0,9}\n)?)?"""
    r"""(?:(?P<quote>["'`])(?P<quoted>[^\n]{4,200}?)(?P=quote)"""
    r"""|(?P<bare>[^\s"'`<]{4,200})(?P<rest>[^\n|(<]{0,80}))"""
)
_NO_PASSWORD = re.compile(
    r"(required|optional|none|null|true|false|same|unchanged|unknown|reset|enter|must|should|your"
    r"|please|minimum|strong|use|ask|see|this|that|string|self)\b.*|https?:.*|[A-Za-z_.]+[(\[].*"
    r"|[$<{%\[].*|\W+|\d{1,3}-\d{1,3}",
    re.IGNORECASE,
)
_WORD = re.compile(r"[A-Za-z][a-z]*(?:[-/][a-z]+)*[:?!]?")
_SECRET_COLUMN = re.compile(
    r"[\W_]*(?:\w+[ _])?(?:pass(?:word|wd|phrase|wort|code)|pwd|secret"
    r"|(?:api|access|secret|private)[ _]?(?:key|token))[\W_]*",
    re.IGNORECASE,
)
_CELL = re.compile(r" *+(?P<text>[^|\s](?:[^|]*[^|\s])?)? *(?:\||$)")
_PLAIN = re.compile(rf"{_WORD.pattern}|.*([ @]|://).*")
_LONGEST_HEADER = 1000


def labelled_secrets(text: str) -> Iterator[Span]:
    # One byte for each character, so that places agree and the searches are quick.
    lower = text.encode("latin-1", "replace").lower().decode("latin-1")
    table_end = 0
    for label in _labels(lower):
        if label.start() >= table_end and "|" in text[max(label.start() - 20, 0) : label.end() + 4]:
            spans, table_end = _column_below(text, label.start())
            yield from spans
        is_password = bool(label[1])
        if span := (_password if is_password else _key)(text, label.start(), label.end()):
            yield span


def _labels(lower: str) -> list[re.Match[str]]:
    # Plain searches for their first letters are ten times quicker than one for any of them.
    starts = [found.start() for opening in _OPENINGS for found in opening.finditer(lower)]
    return [label for start in sorted(starts) if (label := _LABEL.match(lower, start))]


def _key(text: str, start: int, end: int) -> Span | None:
    if text[start].islower() and re.search("(mon|tur|hoc|don)$", text[max(start - 3, 0) : start]):
        return None
    found = _KEY_VALUE.match(text, end)
    return found.span("value") if found else None


def _password(text: str, start: int, end: int) -> Span | None:
    found = _PASSWORD_VALUE.match(text, end)
    is_flag = text[max(start - 2, 0) : start] == "--"
    if not found or not (found["sign"] or found["prose"] or is_flag):
        return None
    if found["quote"]:
        return found.span("quoted")
    value = found["bare"].rstrip(".,;)")
    if _NO_PASSWORD.fullmatch(value):
        return None
    if not _WORD.fullmatch(value) or is_flag:
        return found.start("bare"), found.start("bare") + len(value)
    # Plain words are the password after "Password:", but not in a sentence or a row of headings.
    rest = found["rest"].rstrip()
    if found["sign"] in (":", "=", ">") and not found["below"] and len(rest.split()) < 6:
        return found.start("bare"), found.start("rest") + len(rest)
    return None


def _column_below(text: str, position: int) -> tuple[list[Span], int]:
    """The cells under a heading for secrets at `position`, if it is one, and the table's end."""
    start = text.rfind("\n", max(position - _LONGEST_HEADER, 0), position) + 1
    end = text.find("\n", position, position + _LONGEST_HEADER)
    if end < 0 or position - start > _LONGEST_HEADER:
        return [], position
    headings = [cell["text"] or "" for cell in _cells(text, start, end)]
    secret = [index for index, each in enumerate(headings) if _SECRET_COLUMN.fullmatch(each)]
    # "Password | hunter2" is a label and its value, not headings.
    if not secret or (secret == [0] and len(headings) <= 2):
        return [], end
    spans = []
    while end < len(text):
        start, end = end + 1, found if (found := text.find("\n", end + 1)) >= 0 else len(text)
        cells = _cells(text, start, end)
        if len(cells) == 1 and " " in (cells[0]["text"] or ""):
            break
        chosen = [cells[index] for index in secret if index < len(cells)]
        if len(cells) < len(headings) and not chosen:
            # Some tables lose their empty cells, so the last may be the secret. Spare the plain.
            chosen = [c for c in cells[-1:] if not _PLAIN.fullmatch(c["text"] or "")]
        spans += [c.span("text") for c in chosen if not _NO_PASSWORD.fullmatch(c["text"] or "-")]
    return spans, end


def _cells(text: str, start: int, end: int) -> list[re.Match[str]]:
    return [cell for cell in _CELL.finditer(text, start, end) if cell[0]]
