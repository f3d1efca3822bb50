"""Decides whether an image would show something that masking keeps out of the text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from PIL.Image import Image

from ....extractors.layout.model import PlacedWord
from ....extractors.model import Picture, Section
from ...privacy.masking.mask import MASK, mask
from ...text.passages import printable
from ..messages import Job

# The longest private key fits in this much text on either side of a page.
_CONTEXT_CHARS = 20_000
_ASIDES = ("running", "repeat", "note")


class PictureReader:
    """Reads pictures by OCR, and notes whether any print went unread."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self.has_missed_print = False
        self.last_words: Sequence[PlacedWord] = ()  # those of the picture that was read last

    def read(self, picture: Picture) -> str:
        if not self._job.ocr:
            self.has_missed_print = True
            return ""
        from ....extractors.ocr import engines, reader

        engine = cache(lambda: engines.choose(self._job.tesseract, self._job.languages))
        text, unread, _, self.last_words = reader.recognise(picture, engine)
        self.has_missed_print |= bool(unread)
        return text

    def read_image(self, image: Image) -> str:
        return self.read(Picture(lambda: image, bytes, is_scan=True))


def has_secret(text: str) -> bool:
    return mask(plain := printable(text)) != plain


def has_secret_between(before: str, text: str, after: str) -> bool:
    """Whether part of `text` is masked once it is read with what comes before and after it."""
    before, text = printable(before[-_CONTEXT_CHARS:]).strip(), printable(text).strip()
    whole = "\n".join([before, text, printable(after[:_CONTEXT_CHARS]).strip()])
    first, lines = before.count("\n") + 1, text.split("\n")
    return mask(whole).split("\n")[first : first + len(lines)] != lines  # masking keeps the lines


def body_of(sections: Iterable[Section]) -> str:
    """The text without the headers and footers, which may stand between a label and its value."""
    kept = []
    for section in sections:
        asides = {
            n
            for span in section.spans or ()
            if span.role in _ASIDES
            for n in range(span.first, span.end)
        }
        kept += [line for n, line in enumerate(section.text.split("\n")) if n not in asides]
    return "\n".join(kept)


def repeats_secret(text: str, sections: Iterable[Section]) -> bool:
    """Whether `text` has anything that these sections have masked, however its lines break."""
    squeezed = "".join(text.split())
    secrets = ("".join(each.split()) for section in sections for each in _secrets(section.text))
    return any(secret and secret in squeezed for secret in secrets)


def _secrets(text: str) -> Iterator[str]:
    text = printable(text)
    for line, masked in zip(text.split("\n"), mask(text).split("\n"), strict=False):
        if line != masked:
            first, *kept = masked.split(MASK)
            rest = line[len(first) :]
            for each in kept or [""]:  # a key's inner lines are left empty
                secret, _, rest = rest.partition(each) if each else (rest, "", "")
                yield secret
