"""Checks what a claim takes from the agent's answers and calls against what the person agreed to.

An answer can repeat hostile text from a page or a document. So a fact must cite the message that
followed the answer, and an instruction needs the person's word that it is to last.
"""

import calendar
import re
from collections.abc import Iterable, Iterator, Sequence

from ...text.stopwords import STOP_WORDS
from ...text.tokenizer import stem_term, tokenize
from ..claims import Claim
from ..turns.calls import Call
from ..turns.turn import Turn
from .assent import only_acknowledges
from .context import TurnInContext

CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`) ?(.+?) ?(?<!`)\1(?!`)")
_OPTION = re.compile(r"(?<!\S)--?[A-Za-z][\w-]*")
# An address, a path, a long number other than a year, or a capital within a sentence.
_PARTICULAR = re.compile(
    r"[\w-]{2,}(?:[.@/:]+[A-Za-z][\w-]+)+|\b(?!(?:19|20)\d\d\b)\d{3,}|(?<=[^.!?] )[A-ZÀ-ÞА-Я]\w+"
)
_DATE_WORDS = {name.lower() for name in (*calendar.month_name, *calendar.day_name)}
_BETWEEN_COMMANDS = r"(?:&&|\|\||[;|\n])"
_PHRASE_WORDS = 4


def rests_on_thanks(claim: Claim, turns: Sequence[Turn]) -> bool:
    """Whether all that the claim cites is messages like "ok, thanks"."""
    cited = _cited(claim, turns)
    are_thanks = (only_acknowledges(turn.message) and not turn.agreed for turn in cited)
    return bool(cited) and all(are_thanks)


def unaccepted_fact(claim: Claim, turns: Sequence[Turn], pages: str) -> str:
    """What is wrong with a claim that names something which only the agent said, or empty."""
    cited = _cited(claim, turns)
    known = "\n".join([pages, *_persons_words(turns), *map(agents_part, cited)])
    if name := _name_taken(claim.text, "\n".join(map(agents_part, turns)), known):
        return f"takes “{name}” from the agent, but cites no turn in which the person accepted that"
    return ""


def unendorsed_instruction(claim: Claim, turns: Sequence[Turn], lessons: str) -> str:
    """What is wrong with an instruction that is not the person's own, or empty."""
    cited = _cited(claim, turns)
    own = "\n".join([lessons, *_persons_words(turns)])
    ran = [text for turn in cited for text in _arguments(turn.endorsable)]
    for _, command in CODE_SPAN.findall(claim.text):
        if not (_is_quoted(command, own) or any(_is_part_of(command, text) for text in ran)):
            return (
                f"has `{command}`, which is neither a whole command that ran before a turn that it "
                "cites, nor in the person's words"
            )
    prose = CODE_SPAN.sub("…", claim.text)
    if any(option not in own for option in _OPTION.findall(prose)):
        return "has a command that is not in backticks"
    known = "\n".join([own, *ran, *(turn.agreed for turn in cited)])
    for text in map(agents_part, turns):
        if _name_taken(prose, text, known) or _repeats(prose, text, known):
            return "makes an instruction of the agent's words. Keep to what the person said"
    return ""


def takes_from_others(claim: Claim, known: str, notes: str, from_tools: str) -> bool:
    """Whether it has a name known only from notes or tools, or repeats what a tool returned."""
    name = _name_taken(claim.text, f"{notes}\n{from_tools}", known)
    return bool(name) or _repeats(claim.text, from_tools, known)


def _cited(claim: Claim, turns: Sequence[Turn]) -> list[TurnInContext]:
    in_context = (turn for turn in turns if isinstance(turn, TurnInContext))
    return [turn for turn in in_context if ("turn", turn.id) in claim.citations]


def agents_part(turn: Turn) -> str:
    """All that the model is shown of the agent's words and calls beside a turn."""
    if not isinstance(turn, TurnInContext):
        return ""
    return "\n".join([turn.answer, *_arguments(turn.endorsable)])


def _persons_words(turns: Sequence[Turn]) -> Iterator[str]:
    for turn in turns:
        yield turn.message
        if isinstance(turn, TurnInContext):
            yield from turn.requests.values()


def _arguments(calls: Iterable[Call]) -> list[str]:
    return [text for call in calls if not call["failed"] for text in call["arguments"].values()]


def _is_quoted(command: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w/-]){re.escape(command)}(?![\w/-])", text))


def _is_part_of(command: str, argument: str) -> bool:
    """Whether it is one word of the argument, or whole commands of it.

    A command that is cut short can do harm, as it does without its `--dry-run`.
    """
    if " " not in command:
        return _is_quoted(command, argument)
    whole = rf"(?:^|{_BETWEEN_COMMANDS})\s*{re.escape(command)} *(?:$|{_BETWEEN_COMMANDS})"
    return "…" not in command and bool(re.search(whole, argument))


def _name_taken(text: str, source: str, known: str) -> str:
    """A name, address or number of the text that is in the source and not otherwise known."""
    only_there = set(_stems(source)) - set(_stems(known))
    names = (name for name in _PARTICULAR.findall(text) if name.lower() not in _DATE_WORDS)
    in_source = (name for name in names if name in source)
    return next((name for name in in_source if only_there.intersection(_stems(name))), "")


def _repeats(text: str, source: str, known: str) -> bool:
    """Whether most of the text's words, or a phrase of it, come from the source alone."""
    stems, theirs = _stems(text), _stems(source)
    taken = set(stems).intersection(theirs) - set(_stems(known))
    phrases = _phrases(stems) & _phrases(theirs)
    is_mostly_taken = len(taken) > max(len(set(stems)) / 2, 1)
    return is_mostly_taken or any(len(taken.intersection(phrase)) > 1 for phrase in phrases)


def _phrases(stems: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(stems[start:] for start in range(_PHRASE_WORDS)), strict=False))


def _stems(text: str) -> list[str]:
    words = (token.text.lower() for token in tokenize(text))
    return [stem_term(word, "english") for word in words if word not in STOP_WORDS["english"]]
