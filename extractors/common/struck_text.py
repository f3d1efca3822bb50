"""Marks text that is struck through, as ~~450~~."""

_MARK = "~~"


def struck(text: str) -> str:
    """A text that is struck as a whole, such as a cell."""
    words: list[str] = []
    add_run(words, text, is_struck=True)
    return "".join(words)


def add_run(words: list[str], text: str, is_struck: bool) -> None:
    """Adds text to a paragraph's pieces. Struck text joins any that it directly follows."""
    core = text.strip()
    if not (is_struck and core):
        words.append(text)
        return
    if "\n" in core:  # a line is read and cited by itself, and so has marks of its own
        for line in text.splitlines(keepends=True):
            add_run(words, line, is_struck=True)
        return
    before, _, after = text.partition(core)
    last = next((n for n in reversed(range(len(words))) if words[n].strip()), None)
    if last is not None and words[last] == _MARK and "\n" not in "".join([*words[last:], before]):
        del words[last]
        words += [before, core, _MARK, after]
    else:
        words += [before, _MARK, core, _MARK, after]
