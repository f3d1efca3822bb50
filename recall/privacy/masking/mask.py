"""Replaces the keys and passwords in a text with a mask, before the text is stored or shown.

Line breaks are kept, so that line and row numbers still hold. Every pattern looks a bounded way
ahead, so the time is linear in the text.
"""

import re
from collections.abc import Iterable, Iterator

from .addresses import secrets_in_addresses
from .labelled_values import secrets_in_sentences
from .labels import labels_in
from .maps import secrets_in_maps
from .records import secrets_in_records
from .rows import Span
from .running_text import RunningText, without_marks
from .tables import is_one_of_a_series, labels_of_torn_headers, secrets_in_tables

# Raise it with any change to what is masked, and stored text is masked again.
MASKING_VERSION = 5
MASK = "[masked]"
_MAX_PASSES = 8

_ARMOUR = re.compile(
    r"(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+"
)
_MAX_KEY_CHARS = 20_000
# The lines of a key, which may be quoted as in a reply.
_KEY_LINES = re.compile(
    r"(?:[\s>]++(?:[\w-]++: .{0,80}$|[\w+/=]{16,}+|[\w+/]*+=+$))*", re.MULTILINE
)
_KEY_LINE = re.compile(r"(?<!\S)(?:[A-Za-z\d+/]{40,}+=*|[A-Za-z\d+/]{2,}+=+)(?!\S)")
_KEY_LINES_REVERSED = re.compile(
    r"-* ?(?:[\s>]++[\w+/=]++(?=[\s>]+[\w+/=]{16}))?(?:[\s>]++[\w+/=]{16,}+)*"
)

# How each kind of key begins, up to its first unusual character, and how it goes on.
_TOKENS = [
    ("sk-", r"(?=[\w-]{0,60}[A-Za-z0-9]{16})[\w-]{20,}"),
    ("sk_", r"(?:live_|test_)?[A-Za-z0-9]{16,}"),
    ("rk_", r"(?:live|test)_[A-Za-z0-9]{16,}"),
    ("whsec_", r"[A-Za-z0-9+/=]{20,}"),
    ("gh[pousr]_", r"[A-Za-z0-9]{20,}"),
    ("github_", r"pat_\w{20,}"),
    ("glpat-", r"[\w-]{20,}"),
    ("xox[abeprs]-", r"[\w-]{10,}"),
    ("xapp-", r"\d-[\w-]{10,}"),
    ("xai-", r"[A-Za-z0-9]{30,}"),
    ("AKI", r"A[0-9A-Z]{16}\b"),
    ("ASI", r"A(?=[A-Z]*\d)[0-9A-Z]{16}\b"),
    ("AI", r"za[\w-]{30,}"),
    ("GOCSPX-", r"[\w-]{20,}"),
    ("ya29", r"\.[\w-]{20,}"),
    ("hf_", r"[A-Za-z0-9]{30,}"),
    ("gsk_", r"[A-Za-z0-9]{30,}"),
    ("npm_", r"[A-Za-z0-9]{30,}"),
    ("pypi-", r"Ag[\w-]{30,}"),
    ("shp(?:at|ca|pa|ss)_", r"[0-9a-f]{32}"),
    ("dop_", r"v1_[0-9a-f]{40,}"),
    ("SG", r"\.[\w-]{16,40}\.[\w-]{16,}"),
    ("eyJ", r"[\w-]{8,2000}+\.[\w-]{8,}+\.[\w-]*"),
    ("AGE-", r"SECRET-KEY-[0-9A-Z]{20,}"),
]
# Secrets that are known by the text before them, which is kept.
_INTRODUCED = [
    re.compile(r"(?P<keep>://[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)"),
    re.compile(r"(?P<keep>Bearer +)(?=[\w.+/~-]{0,200}\d)[\w.+/~-]{16,}=*"),
    re.compile(r"(?P<keep>Authorization: Basic +)[A-Za-z0-9+/]{12,}=*"),
    re.compile(r"(?P<keep>hooks\.slack\.com/services/)[\w/]{20,}"),
    re.compile(r"(?P<keep>;P:)(?:\\.|[^\\;\n]){4,64}(?=;(?:;|[HST]:))"),  # a WiFi QR code
    re.compile(r"(?P<keep>:(?<=\d{8}:))AA[\w-]{30,}"),
]


def _token_prefilters() -> Iterator[re.Pattern[str]]:
    """One pattern for each last character of a prefix. `re` finds a literal start quickly."""
    for character in sorted({start[-1] for start, _ in _TOKENS}):
        tokens = (token for token in _TOKENS if token[0].endswith(character))
        kinds = "|".join(f"(?<=(?<![A-Za-z0-9]){start}){rest}" for start, rest in tokens)
        yield re.compile(rf"{character}(?<=\w.)(?=[\w+/=.-]{{10}})(?:{kinds})")


# Nearly every text has no token. These few searches tell that, in place of one for each kind.
_TOKEN_PREFILTERS = list(_token_prefilters())


def mask(text: str) -> str:
    """The text with its secrets replaced. Masking the result again changes nothing."""
    for _ in range(_MAX_PASSES):
        # A mask changes how the words around it read, which can show another secret.
        text, before = _masked_once(text), text
        if text == before:
            break
    return text


def _masked_once(text: str) -> str:
    if "PRIVATE" in text or "Private-Lines" in text:
        running = RunningText(text)
        cells = (cell for block in _key_blocks(running.text) for cell in running.cells(block))
        if spans := [*_key_blocks(text), *cells]:
            text = _masked(text, [*spans, *_key_lines_in_rows(text)])
    if any(prefilter.search(text) for prefilter in _TOKEN_PREFILTERS):
        for start, rest in _TOKENS:
            text = re.sub(rf"{start}(?<![A-Za-z0-9]{start}){rest}", MASK, text)
    for introduced in _INTRODUCED:
        text = introduced.sub(_masked_after_keep, text)
    text = _masked(text, secrets_in_addresses(text))
    labels = labels_in(text)
    spans = [*secrets_in_tables(text, labels), *secrets_in_sentences(text, labels)]
    spans += [*secrets_in_records(text, labels), *secrets_in_maps(text)]
    return _masked(text, [*spans, *_secrets_across_cells(text)])


def _secrets_across_cells(text: str) -> Iterator[Span]:
    """Those that would be found if the text had spaces in place of its bars and marks."""
    bare = without_marks(text)
    if bare == text or not ("Bearer " in bare or "Basic " in bare or labels_in(bare)):
        return
    running = RunningText(text)
    labels = labels_in(running.text)
    spans = [
        *secrets_in_sentences(running.text, labels),
        *secrets_in_tables(running.text, labels_of_torn_headers(text, running, labels)),
    ]
    for introduced in _INTRODUCED:
        spans += ((each.end("keep"), each.end()) for each in introduced.finditer(running.text))
    for span in spans:
        yield from (cell for cell in running.cells(span) if not is_one_of_a_series(text, cell))


def _masked_after_keep(found: re.Match[str]) -> str:
    return found["keep"] + MASK  # quicker than a template, on texts with no match


def _masked(text: str, spans: Iterable[Span]) -> str:
    kept, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            kept += [text[done:start], MASK, "\n" * text.count("\n", start, end)]
        else:
            kept.append("\n" * text.count("\n", done, end))
        done = max(done, end)
    return "".join([*kept, text[done:]])


def _key_lines_in_rows(text: str) -> Iterator[Span]:
    """The lines of a key that stands in a column, where other cells come between them."""
    for row in re.finditer(r"^.* \| .*", text, re.MULTILINE):
        yield from (line.span() for line in _KEY_LINE.finditer(text, *row.span()))


def _key_blocks(text: str) -> Iterator[Span]:
    """The spans of private keys, and of half a key whose other end is on another page."""
    marks = list(_ARMOUR.finditer(text))
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        start = mark.start()
        if mark[1] == "END":
            before = _KEY_LINES_REVERSED.match(text[max(start - _MAX_KEY_CHARS, 0) : start][::-1])
            yield start - (before.end() if before else 0), mark.end()
            continue
        start -= 6 - len(text[max(start - 6, 0) : start].rjust(6, "x").rstrip("-"))
        if following and following[1] == "END" and following.end() - start < _MAX_KEY_CHARS:
            yield start, following.end()
        elif lines := _KEY_LINES.match(text, mark.end()):
            yield start, lines.end()
