"""Which parts of an ordinary document are keys? They are replaced before anything is stored.

Line breaks are kept, so that line and row numbers still hold.
"""

import re

# Raise it with any change to what is masked, and every file is read again.
MASKING_VERSION = 1
MASK = "[masked]"

_ARMOUR = r"[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_KEY_BLOCK = re.compile(
    # A whole block; else, where a page break or a cut took one end, the half that is here.
    rf"-{{4,5}} ?BEGIN {_ARMOUR}(?:(?:(?!BEGIN ).){{0,20000}}?END {_ARMOUR}"
    r"|(?:\s+(?:[\w-]+: .{0,80}?$|[\w+/=]{16,}))*)"
    rf"|(?:^[\w+/=]{{16,}}\s+){{1,200}}(?:^[\w+/=]+\s+)?-{{4,5}} ?END {_ARMOUR}",
    re.DOTALL | re.MULTILINE,
)
_PUTTY_KEY = re.compile(r"(?<=Private-Lines: )\d+(?:\s+[A-Za-z0-9+/=]{8,}$)+", re.MULTILINE)

# Each pattern starts with fixed letters, which lets the regex engine skip to them.
_TOKENS = [
    re.compile(rf"{prefix}(?<![A-Za-z0-9]{prefix}){rest}")
    for prefix, rest in [
        ("sk-", r"(?=[\w-]*[A-Za-z0-9]{16})[\w-]{20,}"),
        ("sk_", r"(?:live_|test_)?[A-Za-z0-9]{16,}"),
        ("rk_", r"(?:live|test)_[A-Za-z0-9]{16,}"),
        ("whsec_", r"[A-Za-z0-9+/=]{20,}"),
        ("gh", r"[pousr]_[A-Za-z0-9]{20,}"),
        ("github_pat_", r"\w{20,}"),
        ("glpat-", r"[\w-]{20,}"),
        ("xox", r"[abeprs]-[\w-]{10,}"),
        ("xapp-", r"\d-[\w-]{10,}"),
        ("xai-", r"[A-Za-z0-9]{30,}"),
        ("AKIA", r"[0-9A-Z]{16}\b"),
        ("ASIA", r"(?=[A-Z]*\d)[0-9A-Z]{16}\b"),
        ("AIza", r"[\w-]{30,}"),
        ("GOCSPX-", r"[\w-]{20,}"),
        (r"ya29\.", r"[\w-]{20,}"),
        ("hf_", r"[A-Za-z0-9]{30,}"),
        ("gsk_", r"[A-Za-z0-9]{30,}"),
        ("npm_", r"[A-Za-z0-9]{30,}"),
        ("pypi-", r"Ag[\w-]{30,}"),
        ("shp", r"(?:at|ca|pa|ss)_[0-9a-f]{32}"),
        ("dop_v1_", r"[0-9a-f]{40,}"),
        (r"SG\.", r"[\w-]{16,}\.[\w-]{16,}"),
        ("eyJ", r"[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
        ("AGE-SECRET-KEY-", r"[0-9A-Z]{20,}"),
    ]
]
# Here the words before the value give it away, and stay.
_INTRODUCED = [
    re.compile(r"(?P<keep>://[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)"),
    re.compile(r"(?P<keep>Bearer +)(?=[\w.+/~-]*\d)[\w.+/~-]{16,}=*"),
    re.compile(r"(?P<keep>Authorization: Basic +)[A-Za-z0-9+/]{12,}=*"),
    re.compile(r"(?P<keep>hooks\.slack\.com/services/)[\w/]{20,}"),
    re.compile(r"(?P<keep>:(?<=\d{8}:))AA[\w-]{30,}"),
]
_LABEL = re.compile(r"pass(?:word|wd|phrase|wort|code)|pwd|secret|token|key")
_VALUE = re.compile(
    r"""["'*`]{0,2}[ \t]*(?:=>|:=|[:=|]|(?P<prose>is\b:?))[ \t*]*"""
    r"""(?:(?P<quote>["'`])(?P<quoted>[^\n]{4,200}?)(?P=quote)|(?P<bare>[^\s"'`]{4,}))"""
)
_ASCII_LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?=.*[A-Za-z0-9+/]{12})[\w+/=.~-]{16,}")
_WORD_OR_CODE = re.compile(r"[A-Za-z][a-z]*(?:-[a-z]+)?|[A-Za-z_.]+[(\[].*|[$<{%\[].*|\W+")


def mask(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = _KEY_BLOCK.sub(_mask_lines, text)
    text = _PUTTY_KEY.sub(_mask_lines, text) if "Private-Lines" in text else text
    for token in _TOKENS:
        text = token.sub(MASK, text)
    for introduced in _INTRODUCED:
        text = introduced.sub(rf"\g<keep>{MASK}", text)
    return _mask_labelled_values(text)


def _mask_lines(found: re.Match[str]) -> str:
    return MASK + "\n" * found[0].count("\n")


def _mask_labelled_values(text: str) -> str:
    """Values after a label, as in `password: ...` or `API_KEY=...`."""
    lower = text.lower()
    if len(lower) != len(text):
        lower = text.translate(_ASCII_LOWER)
    kept, done = [], 0
    for label in _LABEL.finditer(lower):
        found = _VALUE.match(text, label.end())
        if not found or label.start() < done:
            continue
        group = "quoted" if found["quote"] else "bare"
        value = found[group] if found["quote"] else found[group].rstrip(".,;)")
        if _is_secret(label[0], value, found):
            kept += [text[done : found.start(group)], MASK]
            done = found.start(group) + len(value)
    return "".join([*kept, text[done:]])


def _is_secret(label: str, value: str, found: re.Match[str]) -> bool:
    if label in ("key", "token", "secret"):
        # Ordinary words as well ("Key: deliverables"), so the value itself must look like a key.
        return bool(_RANDOM.match(value))
    if found["quote"]:
        return value != MASK
    # A plain word alone after "password:" is the password; in a sentence or a table it is not.
    ends_line = found.string[found.end() : found.end() + 1] in ("", "\n")
    if value.isalpha() and ends_line and not found["prose"] and "|" not in found[0]:
        return True
    return len(value) >= 4 and not _WORD_OR_CODE.fullmatch(value)
