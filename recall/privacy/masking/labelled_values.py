"""Finds the values that a label in a line or a sentence gives away as passwords or keys."""

import re
from collections.abc import Iterator
from unicodedata import bidirectional

from .labels import Kind, Label, follows_an_action
from .rows import MAX_ROW_CHARS, Span, column_at, row_and_next
from .values import (
    is_participle,
    is_random,
    is_remark_word,
    is_secret,
    is_something_else,
    looks_like_a_password,
)

_WORDY = (Kind.PASSWORD, Kind.PHRASE)  # their secrets may be plain words
_SPACE = r"[^\S\n]"
# From the end of a label to the start of its value: a note in brackets, whose it is ("for the
# safe", "Amazon"), then a sign, a verb, a dash or only space, and perhaps a line break.
_LINK = re.compile(
    rf"""(?:\^\w{{1,2}})?["'*`_\]]{{0,2}}+
    (?:{_SPACE}?\([^()\n]{{1,30}}\)|{_SPACE}?[.\#]?\d{{0,2}}(?=:))?
    (?:
        (?:(?P<owner>{_SPACE}(?:for|of|to|on|at|für|zum|pour|d[aeiou]|del|para|voor|для|от
                |you|I|we)
                (?:{_SPACE}[\w.@'’-]{{1,40}}){{1,5}}?)
            |(?P<topic>(?:[ ][\w-]{{1,20}}){{1,2}}?))??
        \*{{0,2}}{_SPACE}{{0,9}}+
        (?:(?P<sign>=>|:=|(?<=\s)->|::(?=\s)|[:=：→](?![:=]|//)|(?<=\S)>
                |\.{{3,80}}|(?:lautet|是|为|は)[:：]?|value=)
            |(?<=\s)(?P<verb>is|was|ist|est|es|è|é|är|er|will\ be|to
                |(?:(?:is|was|has\ been|now)\ ){{0,2}}(?:(?:re)?set|changed)\ to)
                (?:\ (?:now|still|just))?
                (?:\ ?(?P<colon>:)|(?=\s))
            |(?P<dash>[-–—;](?=\s)|(?<=["']),))
        |(?=\s)
    )
    (?:\*{{1,2}}(?=\s))?{_SPACE}{{0,40}}+
    (?P<below>\n\s{{0,9}}+(?:```\w{{0,9}}\n)?)?""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(
    r""""((?>(?:\\.|[^"\\\n]){1,200}))"|'(?!')([^\n]{1,200}?)'(?!\w)|`([^`\n]{1,200})`"""
    r"""|[“„‘«「]\s?([^\n”“’»」]{1,200}?)\s?[”“’»」]|\*\*([^\s*]{1,200})\*\*"""
)
_WORD = re.compile(r"(?>(?:(?!</|[\"'],|[，。；、（])\S){1,200})")
# In a URL or a connection string, the next setting ends it.
_SETTING = re.compile(r"(?>(?:(?!</|[\"'],|[;&][\w ]{1,20}=)\S){1,200})")
# Further words of the same value, up to a stop, a bracket, a wide gap, a label or a note.
_MORE_WORDS = re.compile(
    r"""(?:(?<![.,;])[ \xa0]
    (?![(|<\#]|[-–—][ ]|[\w-]{1,20}+:
        |(?:all|in)[ ](?:lower|upper|cap|one)|no[ ]spaces|lower[ ]?case)
    \S{1,40}+){0,30}""",
    re.VERBOSE,
)
_REST_OF_A_LONG_KEY = re.compile(r"(?>(?:\.?[\w+/=~-])+)", re.ASCII)
_END_OF_CLAUSE = re.compile(r"[.,]?(?:\n|\Z)|[.,] | (?:if|so|but|and the|\(all) ")
# The lines of a cell are joined, so only a capital shows where the next one began.
_NEXT_SENTENCE = re.compile(r" [A-Z][a-z]{0,20}(?: [a-z]{1,20}){2}")
_BEFORE_A_COLON = re.compile(r"(?<!\S)(\S++) : ?\Z")
_CALL = re.compile(r"[a-z]\w*\([A-Za-z_]\w*\)?")
_USER_NAME = re.compile(r"[^\s/]{1,60} ?/ ?")
_LIST_OF_CODES = re.compile(
    r"(?:(?:,? |\n)(?:(?:\d\d?[.)]|[-*•]) )?(?=[\w-]{0,20}\d)[\w-]{4,20}+(?![\w:])){1,40}"
)
_NUMBERED_WORDS = re.compile(r"(?:\s{0,4}\d\d?[.)] [a-z]{3,8}\b){12,24}")
_CODE = re.compile(r"[#*]?[A-Z\d]{1,12}+(?:-\d{1,8}+|[ ]\d{1,4}+(?![\w/:]|[.,]\d)){0,5}[#*]?(?!\w)")
_YEAR_OR_LENGTH = re.compile(r"(?:19|20)\d\d (?!and|but|so|if|for|to)[a-z]|[\d-]{1,9} digits")
_LATER_IN_THE_SENTENCE = re.compile(r"[^.!?|]{0,50}?[\s\"'`]([\w+/=~-][\w+/=.~-]{19,200}+)(?![@:])")
_NAMES_ANOTHER_THING = re.compile(
    r"\b(?:ref|number|no|id|code|booking|order|serial|commit|hash|checksum|fingerprint|sha)", re.I
)
_ADJECTIVE = re.compile(
    r".*(?:ed|ing|ble|al|ive|[ae]nt|[ao]ry|ous|ic|ful|less|ly|ate|ete|ect|en|er|y)"
)
_REST_OF_A_NAME = re.compile(r" [A-Za-z]{1,20}[,;]")
_INDIAN_ADDRESS = re.compile(r"(?i)\b(?:road|street|nagar|dist|state|city|address|india)|,.*,")
_TOWN_AND_STATE = re.compile(r"(?:, [A-Z][a-z]+(?: [A-Z][a-z]+)?){2}")


def secrets_in_sentences(text: str, labels: list[Label]) -> Iterator[Span]:
    done = 0
    for label in labels:
        yield from _value_before(text, label)
        if label.start >= done and (span := _value_of(text, label) or _key_near(text, label)):
            rest = _REST_OF_A_LONG_KEY.match(text, span[1])
            done = rest.end() if rest else span[1]
            yield span[0], done


def _value_before(text: str, label: Label) -> Iterator[Span]:
    """A Hebrew or Arabic label at the left of its value is read after it."""
    if bidirectional(text[label.start]) in ("R", "AL"):
        found = _BEFORE_A_COLON.search(text, max(label.start - 80, 0), label.start)
        if found and is_secret(found[1], label.kind):
            yield found.span(1)


def _value_of(text: str, label: Label) -> Span | None:
    link = _LINK.match(text, label.end)
    if link and (below := _cell_below(text, label, link)):
        # It is read as if the label's column stood alone.
        start = max(label.start - MAX_ROW_CHARS, 0)
        above = text[start : link.end()].rstrip() + "\n"
        moved = Label(label.start - start, label.end - start, label.kind)
        column = above + text[slice(*below)]
        span = _linked_value(column, moved, _LINK.match(column, moved.end))
        shift = below[0] - len(above)
        return (span[0] + shift, span[1] + shift) if span and span[0] >= len(above) else None
    return _linked_value(text, label, link)


def _cell_below(text: str, label: Label, link: re.Match[str]) -> Span | None:
    """The cell under a label that ends its own, unless the next cell may have the value."""
    end = link.start("below") if link["below"] else link.end()
    if not (link["sign"] or link["verb"]) or not text.startswith(("\n", "| "), end):
        return None
    row, below = row_and_next(text, label.end)
    column = column_at(row, label.end)
    beside = "".join(row.cells[column + 1 : column + 2])
    is_answered = beside and " " not in beside and not beside.endswith(":")
    if is_answered or len(below.cells) < 2 or column >= len(below.cells):
        return None
    return below.spans[column] if below.cells[column] else None


def _linked_value(text: str, label: Label, link: re.Match[str] | None) -> Span | None:
    if not link or not _leads_to_a_value(text, label, link):
        return None
    start, kind = link.end(), label.kind
    if kind is Kind.LOGIN:
        if not (name := _USER_NAME.match(text, start)):
            return None
        start, kind = name.end(), Kind.CREDENTIAL
    if quoted := _QUOTED.match(text, start):
        span = quoted.span(quoted.lastindex or 0)
        if not (link["topic"] or link["dash"]) and (link["sign"] or link["verb"] or kind in _WORDY):
            return span if _is_quoted_secret(text[slice(*span)], kind) else None
    elif kind is Kind.CODE:
        return _code(text, label, link)
    elif word := (_SETTING if link["sign"] == "=" else _WORD).match(text, start):
        span = _without_punctuation(text, *word.span())
        if link["sign"] == "=" and _CALL.fullmatch(text, *span):
            return None
        if kind in _WORDY and (words := _plain_words(text, label, link, span)):
            return words
    else:
        return None
    value = text[slice(*span)]
    is_evident = looks_like_a_password(value) or is_random(value)
    return span if is_evident and is_secret(value, kind) else None


def _leads_to_a_value(text: str, label: Label, link: re.Match[str]) -> bool:
    word = text[label.start : label.end].lower()
    if word == "pass" and not link["sign"]:
        return False  # a verb
    if word == "secret" and _REST_OF_A_NAME.match(text, label.end):
        return False  # "Secret Escapes,420.00"
    if link["verb"] == "to":
        return not link["topic"]
    is_stated = bool(link["sign"] or link["verb"])
    if link["topic"]:
        # "Password Amazon:" gives a password, but "Password policy:" only tells of them.
        is_about = any(map(_is_abstract, link["topic"].split()))
        is_stated = bool(link["sign"]) or (is_stated and link["topic"].islower())
        return is_stated and not is_about and label.kind in (*_WORDY, Kind.CODE)
    return is_stated or not link["below"]


def _is_abstract(word: str) -> bool:
    is_noun = word.endswith(("ity", "tion", "ment", "ance", "ness"))
    return is_noun or is_remark_word(word) or is_participle(word)


def _is_option(text: str, label: Label) -> bool:
    return text.endswith("--", 0, label.start)


def _plain_words(text: str, label: Label, link: re.Match[str], first: Span) -> Span | None:
    """The value, where the wording is so clear that it need not look like a password."""
    word = text[slice(*first)]
    if link["topic"] or follows_an_action(text, label) or re.match("--|-[a-z]$", word):
        return None
    if link[0] == "=" and label.kind is Kind.PASSWORD:
        is_clear = not (_is_option(text, label) and word.isupper())
    elif link["sign"] or link["colon"]:
        listed = _list_of_codes(text, first[0]) if label.kind is Kind.PHRASE else None
        if spans := [span for span in (listed, _words(text, first, label.kind, link)) if span]:
            return max(spans)
        # Words run together are a password, whatever follows them.
        is_joined = re.fullmatch(r"(?:[A-Z][a-z]+[-_]?){2,}", word)
        ends_its_line = word.islower() and _NEXT_SENTENCE.match(text, first[1])
        is_clear = not link["below"] and bool(is_joined or ends_its_line)
    elif _is_option(text, label):
        is_clear = not word.isupper() and text[first[1] : first[1] + 2] in ("", " -")
    else:
        # "The password is honeysuckle.", but not "The password is incorrect."
        is_stated = link["verb"] == "is" or (bool(link["dash"]) and word.islower())
        is_last = bool(_END_OF_CLAUSE.match(text, first[1]))
        is_clear = is_stated and is_last and not _ADJECTIVE.fullmatch(word)
    return first if is_clear and is_secret(word, Kind.PASSWORD) else None


def _is_quoted_secret(value: str, kind: Kind) -> bool:
    if kind in _WORDY and " " in value:
        return value == value.strip() and value[0] not in ",;)" and is_secret(value, Kind.PHRASE)
    return is_secret(value, kind)


def _without_punctuation(text: str, start: int, end: int) -> Span:
    value = text[start:end].rstrip(".,;")
    for opening, closing in ("()", '""', "''", "``", ("**", "**")):
        if value.endswith(closing) and opening not in value[: -len(closing)]:
            value = value.removesuffix(closing).rstrip(".,;")
    return start, start + len(value)


def _list_of_codes(text: str, start: int) -> Span | None:
    listed = _NUMBERED_WORDS.match(text, start) or _LIST_OF_CODES.match(text, start - 1)
    return (start, listed.end()) if listed else None


def _words(text: str, first: Span, kind: Kind, link: re.Match[str]) -> Span | None:
    """A password of one or more words."""
    start, end = first
    word = text[start:end]
    if is_something_else(word) or re.fullmatch(r"[<\[({][A-Za-z]+", word):
        return None
    more = _MORE_WORDS.match(text, end)
    span = _without_punctuation(text, start, more.end() if more else end)
    value = text[slice(*span)]
    if kind is Kind.PASSWORD and len(value.split()) > 5:
        return None
    # Below an empty field of a form stands the next one.
    if kind is Kind.PASSWORD and link["below"] and not re.fullmatch(r"[a-z\d]+", value):
        return None
    is_label = word.endswith(":") or text.startswith(":", span[1])
    return span if is_secret(value, kind) and not is_label else None


def _code(text: str, label: Label, link: re.Match[str]) -> Span | None:
    found = _CODE.match(text, link.end())
    if not found or _YEAR_OR_LENGTH.match(text, found.start()):
        return None
    digits = sum(map(str.isdigit, found[0]))
    before = text[max(label.start - 80, 0) : label.start]
    name = (before[-9:] + text[label.start : label.end]).lower()
    fewest = 3 if re.search("cv[vc]|security|combination", name) else 4
    if not fewest <= digits <= 10 or re.match(r"[.,/:]\d|-\w", text[found.end() : found.end() + 2]):
        return None
    # India calls its postal code a PIN.
    is_address = _INDIAN_ADDRESS.search(before) or _TOWN_AND_STATE.match(text, found.end())
    is_postal = digits == 6 and "pin" in name and is_address
    return None if is_postal else found.span()


def _key_near(text: str, label: Label) -> Span | None:
    """A random string later in a sentence about a key."""
    if label.kind not in (Kind.KEY, Kind.CREDENTIAL):
        return None
    found = _LATER_IN_THE_SENTENCE.match(text, label.end)
    if not found or _NAMES_ANOTHER_THING.search(text, label.end, found.start(1)):
        return None
    value = found[1].rstrip(".")
    is_likely = label.kind is Kind.CREDENTIAL or not (value.islower() or value.isupper())
    return (found.start(1), found.start(1) + len(value)) if is_likely and is_random(value) else None
