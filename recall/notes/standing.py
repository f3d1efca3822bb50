"""Gives a chat the standing pages: the owner's own words on who the agent is and how to work."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from ..errors import RecallError, Refused
from ..operations.gate import Gate
from ..operations.live_text import current_text, require_readable
from ..privacy.masking.mask import mask
from ..privacy.policy import PathPatterns
from ..privacy.prompt_fence import fenced
from ..profile import Profile
from ..results import StandingPage
from ..support import fs
from ..support.file_status import SAFE_OPEN_FLAGS
from ..support.paths import display_path
from ..text import front_matter
from ..text.passages import printable
from ..wiki.comments import without_comments_outside_code
from .page_files import join_as_on_disk

_PREFACE = (
    "[recall] The user's standing instructions, in their own words: who you are, and how to work. "
    "Follow them throughout this chat, unless the user now asks otherwise. Where two differ, the "
    "later holds."
)
_REPLACES = "[recall] The next block replaces the earlier one of its name. Rely only on this one.\n"
_WITHDRAWN = "[recall] The user has withdrawn their standing instructions."
_NOTHING = "(nothing)"
_BLOCK = re.compile(r"<recall-standing>\n(.*?)\n</recall-standing>", re.DOTALL)
_LEFT_OUT = '\n(The rest is left out for lack of room. Read it with recall_open("{}").)'
_MAX_PAGE_CHARS = 100_000


def standing_update(profile: Profile, already: str, room: int) -> tuple[str, int]:
    """What the chat lacks of the pages, in `room` characters, and the size of their whole block.

    `already` is what the model still has.
    """
    speaker = profile.speaker
    is_in_chat = speaker and speaker.kind in ("person", "automatic")
    if not (is_in_chat and profile.may_see_standing_pages):
        return "", 0
    pages = _texts(profile)
    whole = _block(pages, _share(profile, profile.settings.opening_chars))
    if (given := _words_of_last(already)) in ([], [_NOTHING]):
        return whole if len(whole) <= room else _block(pages, _share(profile, room)), len(whole)
    if given == _words_of_last(whole):
        return "", len(whole)
    # What has no room beside this turn's hint is still missing at the next turn.
    update = _REPLACES + whole if whole else fenced("standing", _WITHDRAWN, _NOTHING)
    return update if len(update) <= room else "", len(whole)


def standing_status(profile: Profile) -> list[StandingPage]:
    """Each place for a page, and whether a chat gets one from there."""
    if not profile.may_see_standing_pages:
        return []
    status, fits = [], _block(_texts(profile), _share(profile, profile.settings.opening_chars))
    for path in _places(profile):
        try:
            state = "given" if _text(profile, path) else "empty"
            if state == "given" and not fits:
                raise Refused("The opening_chars setting leaves it no room.")
            status.append(StandingPage(path=display_path(path), state=state))
        except FileNotFoundError:
            status.append(StandingPage(path=display_path(path), state="absent"))
        except (RecallError, OSError) as error:
            status.append(StandingPage(path=display_path(path), state="unused", reason=str(error)))
    return status


def _places(profile: Profile) -> list[str]:
    """However the person has capitalised the names."""
    return [
        path if fs.lexists(path) else join_as_on_disk(*os.path.split(path))
        for path in profile.standing_pages
    ]


def _share(profile: Profile, room: int) -> int:
    return room * 2 // 3 if profile.settings.memory else room


def _words_of_last(blocks: str) -> list[str]:
    """Without the joiners that delivery to a chat adds and removes."""
    return "".join(_BLOCK.findall(blocks)[-1:]).replace("\u2060", "").split()


def _block(pages: dict[str, str], room: int) -> str:
    """The pages share the room evenly, and short ones leave more."""
    left, kept = room - len(fenced("standing", _PREFACE, "")), {}
    for done, path in enumerate(sorted(pages, key=lambda path: len(pages[path]))):
        kept[path] = _cut(path, pages[path], left // (len(pages) - done) - 2)
        left -= len(kept[path]) + 2
    block = fenced("standing", _PREFACE, "\n\n".join(kept[path] for path in pages))
    return block if pages and len(block) <= room else ""


def _cut(path: str, text: str, room: int) -> str:
    """It ends with a line or a sentence if it can, since half an instruction may mislead."""
    if len(text) <= room:
        return text
    notice = _LEFT_OUT.format(display_path(path))
    start = text[: max(room - len(notice), 0)]
    sentences = re.match(r"(?s).*(?:\n|[.!?](?=\s)|[。！？])", start)
    return ((sentences[0] if sentences else start).rstrip() + notice).lstrip("\n")


def _texts(profile: Profile) -> dict[str, str]:
    """The pages that say something, by path. Of two that say the same, the first."""
    paths: dict[str, str] = {}
    for path in _places(profile):
        with suppress(RecallError, OSError):  # `stats` reports it
            paths.setdefault(_text(profile, path), path)
    return {path: text for text, path in paths.items() if text}


def _text(profile: Profile, path: str) -> str:
    status, resolved = fs.stat(path), profile.policy.admit(path)
    # The speaker is known to be the owner, and one page lies outside the indexed folders.
    owner = replace(profile, speaker=None, always_confined=False, agent_is_sandboxed=False)
    Gate(owner).require_to_open(path)
    if not profile.is_standing_page(resolved):
        raise Refused("It is a link to text that the agent or someone else wrote.")
    if any(map(PathPatterns(profile.settings.quiet_paths).match, (path, resolved))):
        raise Refused("It matches the quiet_paths setting.")
    version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _read(owner, path, version)


@lru_cache(maxsize=30)
def _read(profile: Profile, path: str, version: tuple[int, ...]) -> str:
    """`version` serves only as a key for the cache."""
    body = without_comments_outside_code(front_matter.split(_masked(profile, path) + "\n")[1])
    return re.sub(r"\n(?:[ \t]*\n){2,}", "\n\n", body).strip()


def _masked(profile: Profile, path: str) -> str:
    """UTF-8 is read here, since a first turn should not wait for a worker to start."""
    require_readable(profile, path, os.path.basename(resolved := fs.realpath(path)))
    descriptor = fs.open(resolved, os.O_RDONLY | SAFE_OPEN_FLAGS)
    with suppress(UnicodeDecodeError), open(descriptor, encoding="utf-8-sig") as file:
        if "\0" not in (page := file.read(_MAX_PAGE_CHARS)):
            return mask(printable(page))
    _, text = current_text(profile, path)
    passages = takewhile(lambda passage: passage.start < _MAX_PAGE_CHARS, text.passages())
    return "".join("\n\n" * bool(each.lead) + each.text for each in passages).lstrip("\n")
