"""Gives a page's picture for the page in the browser, with a box around each match."""

from base64 import b64encode
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ...errors import CannotRead
from ...profile import Profile
from ...support.skip_reasons import SECRET_CONTENT, explain
from ...text.languages import language_of
from ...text.passages import printable
from ...text.snippets import HighlightTerms
from ...workers.images.messages import MASKED, NO_PLACE, NOT_DRAWN, UNCHECKED
from ..find import parsed_for
from ..open import Selection
from ..open_image import drawn
from .lines import Fields
from .pieces import matches_in

Word = tuple[str, float, float, float, float]

_REFUSALS = {
    MASKED: "This page seems to hold a password or key, so it is not shown as a picture. "
    "In its text, that is masked.",
    SECRET_CONTENT: "It is not shown, as it seems to hold a credential.",
    UNCHECKED: "It is not shown as a picture, as OCR cannot check it for passwords and keys.",
    NO_PLACE: "There is no page to show here.",
    "encrypted": "Its pages need a password, so only its text is shown.",
}


def view_picture(profile: Profile, typed_path: str, where: str, offset: int, find: str) -> Fields:
    selection = Selection(offset, None, where, "")
    _, text, own, shown = drawn(profile, typed_path, selection, with_words=True)
    if shown.failure in _REFUSALS:
        return {"refusal": _REFUSALS[shown.failure]}
    if not shown.image:
        cause = (
            shown.detail
            if shown.failure == NOT_DRAWN
            else f"{explain(shown.failure, shown.detail)}."
        )
        raise CannotRead(f"The page could not be drawn: {cause}")
    words = "".join(passage.text for passage in own) or shown.text
    marks = []
    if find:
        highlights = parsed_for(list(text.passages()) if text else [], find)[1].highlights
        marks = _marks(shown.words, highlights, own[0].language if own else language_of(words))
    return {
        "where": shown.where,
        "image": shown.image | {"data": b64encode(shown.image["data"]).decode()},
        "series": list(shown.series),
        "printed_page": own[0].printed_page if own else "",
        "marks": marks,
        "text": words,
    }


def _marks(
    words: Sequence[Word], highlights: HighlightTerms, language: str
) -> list[list[list[float]]]:
    """For each match, the left, top, right and bottom of its words, as shares of the picture."""
    starts = [0, *accumulate(len(word[0]) for word in words)]
    text = printable("".join(word[0] for word in words))
    return [
        _joined(
            [
                list(word[1:])
                for word in words[bisect_right(starts, start) - 1 : bisect_left(starts, end)]
            ]
        )
        for start, end in matches_in(text, highlights, language)
    ]


def _joined(boxes: list[list[float]]) -> list[list[float]]:
    """One box for words that stand side by side."""
    joined = boxes[:1]
    for box in boxes[1:]:
        left, top, right, bottom = joined[-1]
        if top < (box[1] + box[3]) / 2 < bottom and 0 <= box[2] - right < box[2] - box[0] + 0.03:
            joined[-1] = [left, min(top, box[1]), box[2], max(bottom, box[3])]
        else:
            joined.append(box)
    return joined
