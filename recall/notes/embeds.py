"""Reads what a page embeds from other pages: `![[Page]]`, one of its sections, or a block."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from ..privacy.prompt_fence import one_line
from ..profile import Profile
from ..results import Embed
from ..store.schema import File
from ..support.paths import display_path
from ..support.wording import shortened
from ..text import front_matter
from ..wiki.links import Link, embeds_in, without_comments
from ..wiki.places import place_of
from .staleness import StalenessChecker, cited_notes
from .vault import UNTRUSTED, Vault, is_untrusted

_MAX_DEPTH, _MAX_EMBEDS = 3, 20
_MAX_PAGE_CHARS = 200_000  # of an embedded page, in which a heading or a block is looked for
_MAX_EMBED_CHARS, _MIN_EMBED_CHARS = 4000, 100
_FIELDS_CHARS = 70  # what JSON adds to each


class Embedded(NamedTuple):
    """The text that one embed shows."""

    markup: str
    path: str
    anchor: str
    text: str
    caveat: str

    @property
    def source(self) -> str:
        return one_line(display_path(self.path)) + (f"#{self.anchor}" if self.anchor else "")


class Embeds:
    """The embeds of pages that the asker may see. `may_show` can rule out more of them."""

    def __init__(
        self,
        profile: Profile,
        vault: Vault,
        checker: StalenessChecker,
        may_show: Callable[[File], bool] = lambda file: True,
    ) -> None:
        self._profile, self._vault, self._checker = profile, vault, checker
        self._may_show = may_show
        self._text_of = cache(partial(vault.text, reach=_MAX_PAGE_CHARS))

    def listed(self, page: str, text: str, room: int) -> tuple[list[Embed], bool]:
        """The embeds in `text` for a result of `room` characters, and whether that is all."""
        found = list(islice(self._found(page, text, {(page, "")}, 1), _MAX_EMBEDS + 1))
        embeds: list[Embed] = []
        for each in found[:_MAX_EMBEDS]:
            room -= len(each.markup + each.path + each.caveat) + _FIELDS_CHARS
            # Each leaves some room for those after it.
            share = room // min(len(found) - len(embeds), 3)
            if (width := min(share, _MAX_EMBED_CHARS)) < _MIN_EMBED_CHARS:
                break
            shown = shortened(each.text, width)
            embed = Embed(embed=each.markup, path=display_path(each.path), text=shown)
            notes = [each.caveat, "Cut short: open it for the rest." * (shown != each.text)]
            embeds.append(embed | {"note": " ".join(filter(None, notes))} if any(notes) else embed)
            room -= len(shown)
        return embeds, len(embeds) == len(found)

    def expanded(self, page: str, text: str, width: int) -> str:
        """The text with up to `width` characters of each embed in its place, and their source."""
        for each in islice(self._found(page, text, {(page, "")}, 1), _MAX_EMBEDS):
            label = ", ".join(filter(None, [each.source, each.caveat.rstrip(".")]))
            shown = f"[embedded from {label}: {shortened(each.text, width)}]"
            text = text.replace(each.markup, shown, 1)
        return text

    def _found(
        self, page: str, text: str, seen: set[tuple[str, str]], depth: int
    ) -> Iterator[Embedded]:
        """Each embed, followed by those inside it. Each place comes once, which ends any loop."""
        for markup, link in embeds_in(text):
            file = self._page_for(link, page)
            if not file or (place := (file.path, link.heading.lower())) in seen:
                continue
            seen.add(place)
            if not (shown := self._text_at(file, link.heading)):
                continue
            is_foreign = any(is_untrusted(self._profile, path) for path in (file.path, file.target))
            stale = self._checker.caveat(cited_notes(self._vault.index, file), shown)
            caveat = " ".join(filter(None, [UNTRUSTED * is_foreign, stale]))
            yield Embedded(markup, file.path, link.heading, shown, caveat)
            if depth < _MAX_DEPTH:
                yield from self._found(file.path, shown[:_MAX_EMBED_CHARS], seen, depth + 1)

    def _page_for(self, link: Link, source: str) -> File | None:
        paths = self._vault.visible_candidates(link, source)
        if not (paths and self._profile.is_page(paths[0])):
            return None
        file = self._vault.admitted(paths[0])
        return file if file and self._may_show(file) else None

    def _text_at(self, file: File, anchor: str) -> str:
        text = self._text_of(file)
        if not anchor:
            head, body = front_matter.split(text)
            text = body if body.strip() else head
        else:
            text = text[place.start : place.end] if (place := place_of(text, anchor)) else ""
        return re.sub(r"\n{3,}", "\n\n", without_comments(text)).strip()
