"""Matches a question to a page's properties, which are the fields of its front matter."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from ..privacy.masking.mask import mask
from ..store.schema import File
from ..support.wording import shortened
from ..text.front_matter import front_matter_of, split
from ..text.languages import ENGLISH
from ..text.normalisation import fold, normalised
from ..text.stopwords import REQUEST_WORDS, STOP_WORDS
from ..text.tokenizer import name_parts, stem_term
from ..wiki import facts
from ..wiki.links import WIKILINK
from .vault import Vault

_MAX_HEAD_CHARS, _MAX_VALUE_CHARS = 8000, 200
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_AROUND_A_NAME = re.compile(r"(?i)^(?:the|an?) | \([^()]*\)$")  # The Thing (1982)
# What is left of "director", "composer" or "founder" once a stemmer has done its work.
_AGENT_ENDING = re.compile(r"(?<=\w{3})(?:[eo]r|ist|ion|e)$")
# Words for one property that share no stem.
_SAME_PROPERTY = (
    "author wrote written write writer",
    "birthday birthdate birth born dob",
    "death died die",
    "cast actor actress star acted played",
    "year date released published founded came come when",
    "location address place city country located live where",
    "phone telephone mobile tel",
    "email mail",
    "price cost paid",
    "rating score",
    "artist singer sang band",
    "company employer organisation organization org work",
    "maker made manufacturer brand",
    "url link website site",
)
# They say how a page is filed or shown, and are given last.
_HOUSEKEEPING = frozenset(
    ["aliases", "alias", "cssclasses", "cssclass", "cover", "banner", "image"]
)


def _root(word: str) -> str:
    """One form for "directed", "directs", "director" and "direction"."""
    root = _AGENT_ENDING.sub("", stem_term(fold(word), ENGLISH))
    return re.sub(r"(\w)\1$", r"\1", root)


_GROUPS = [set(map(_root, words.split())) for words in _SAME_PROPERTY]
_ASKING = frozenset(["when", "where", _root("where")])
_FUNCTION_WORDS = frozenset(map(_root, chain(*STOP_WORDS.values(), REQUEST_WORDS)))


def _related(roots: set[str]) -> set[str]:
    return roots.union(*(group for group in _GROUPS if group & roots))


def _roots(text: str) -> set[str]:
    words = [word.lower() for word in name_parts(text.replace("_", " ").replace("-", " "))]
    return {_root(word) for word in words if word in _ASKING or word not in STOP_WORDS[ENGLISH]}


class Properties:
    """The properties of one page, as they bear on one message. They are parsed on first use."""

    def __init__(self, vault: Vault, page: File, message: str) -> None:
        self._vault, self._page, self._message = vault, page, message

    @cached_property
    def head(self) -> str:
        """The page's front matter as typed."""
        has_fields = self._vault.index.facts.of(self._page.document, facts.FIELD)
        return split(self._vault.text(self._page, _MAX_HEAD_CHARS))[0] if has_fields else ""

    def answer(self, *, is_question: bool) -> bool:
        """Whether the message names the page, asks for a property, and says little else."""
        if not (self._names and self._values):
            return False
        keys, values = _roots(" ".join(self._values)), chain(*self._values.values())
        asking = {word for word in self._words if _related({word}) & keys}
        rest = self._words - asking - _ASKING - _FUNCTION_WORDS - _roots(" ".join(values))
        # With a number it may be another thing's name, such as that of a sequel.
        if len(rest) > is_question or any(word[0].isdigit() for word in rest):
            return False
        if asking - _ASKING or (asking and not rest):
            return True
        # Whatever is asked of a page without text, its properties are all that it has to say.
        is_proper_name = any(len(name.split()) > 1 for name in self._names) or not rest
        return is_question and is_proper_name and not self._has_text()

    def _has_text(self) -> bool:
        body = split(self._vault.text(self._page, _MAX_HEAD_CHARS))[1]
        return any(line.strip() and not line.startswith("# ") for line in body.splitlines())

    def fitting(self) -> list[str]:
        """The keys whose name or value has a word of the message."""
        texts = {key: " ".join([key, *values]) for key, values in self._values.items()}
        return [k for k, text in texts.items() if _roots(text) & self._words and k != "description"]

    def line(self, keys: Iterable[str] | None = None) -> str:
        """These properties, or else all, on one line. Those that fit the message come first."""

        def fit(key: str) -> tuple[bool, bool, bool, bool]:
            roots, in_value = _roots(key), _roots(" ".join(self._values[key])) & self._words
            is_content = key.lower() not in _HOUSEKEEPING
            return (
                bool(roots & self._words),
                bool(roots & _related(self._words)),
                bool(in_value),
                is_content,
            )

        def values(key: str) -> str:
            ranked = self._values[key]
            if len(", ".join(ranked)) > _MAX_VALUE_CHARS:
                ranked = sorted(ranked, key=lambda value: not _roots(value) & self._words)
            return shortened(", ".join(ranked), _MAX_VALUE_CHARS)

        ranked = sorted(self._values if keys is None else keys, key=fit, reverse=True)
        return "; ".join(f"{key}: {values(key)}" for key in ranked)

    @cached_property
    def _values(self) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for key, value in front_matter_of(self.head).fields:
            # Masked again, because YAML escapes can spell out a secret.
            if plain := mask(_plain(value)):
                values.setdefault(_plain(key), []).append(plain)
        return values

    @cached_property
    def _names(self) -> list[str]:
        """Those of the page's name, title and aliases that the message has in full."""
        fields = self._vault.index.facts.of(self._page.document, facts.FIELD)
        names = [os.path.splitext(os.path.basename(self._page.path))[0]]
        names += [value for key, value in fields if key in ("title", "aliases")]
        bare = (_spaced(_AROUND_A_NAME.sub("", name)) for name in names)
        return [name for name in bare if name.strip() and name in _spaced(self._message)]

    @cached_property
    def _words(self) -> set[str]:
        """The words beside the page's name, in any question that has it or else in the message."""
        sentences = _SENTENCE_END.split(self._message)
        naming = [s for s in sentences if "?" in s and any(n in _spaced(s) for n in self._names)]
        return _roots(" ".join(naming or sentences)) - _roots(" ".join(self._names))


def _spaced(text: str) -> str:
    """The words of a text, each between spaces."""
    return " ".join(["", *map(fold, re.findall(r"\w+", normalised(text))), ""])


def _plain(value: str) -> str:
    return " ".join(WIKILINK.sub(lambda link: link[1].rpartition("|")[2], value).split())
