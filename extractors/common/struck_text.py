"""Marks text that is struck through, as ~~450~~."""

_MARK = "~~"


def add_run(words: list[str], text: str, is_struck: bool) -> None:
    """Adds text to a paragraph's pieces. Struck text joins any that it directly follows."""
    core = text.strip()
    if not (is_struck and core):
        words.append(text)
        return
    before, _, after = text.partition(core)
    last = next((n for n in reversed(range(len(words))) if words[n].strip()), None)
    if last is not None and words[last] == _MARK:
        del words[last]
        words += [before, core, _MARK, after]
    else:
        words += [before, _MARK, core, _MARK, after]
