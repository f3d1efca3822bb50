"""Reads the files inside a file, by the same route and under the same policy and limits."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from .decryption import CAN_BE_UNLOCKED
from .formats import extract, reason_not_to_read
from .iwork.names import may_be_document
from .model import Document, Limits, Member, Section, Unreadable

_REASON_PHRASES = {
    "damaged": "damaged",
    "encrypted": "needs a password",
    "too_large": "too large",
    "unknown_type": "no reader for its kind",
}


def attach(
    document: Document, name: str, size: int, load: Callable[[], bytes], limits: Limits
) -> None:
    """Add a member's sections to `document`, cited as "attachment quote.pdf, page 2".

    `size` is the unpacked size that the member declares. `load` is called only if the member may be
    read. If it is not read, the reason is added to the document's gaps.
    """
    attach_member(document, Member(name, size, load, partial(_read, name, size, load)), limits)


def attach_member(document: Document, member: Member, limits: Limits) -> None:
    """`attach` for a member that has its own way to be read, such as a message inside a message."""
    name = member.name
    place, used = f"attachment {_unique_name(name, document.attachment_names)}", limits.used
    used.members += 1
    if limits.lists_members:
        document.sections.append(Section(place, place, member=member))
    elif used.members > limits.members:
        _add_gap(document, f"attachments after the first {limits.members:,}")
    elif is_refused(name, limits) and not _is_keynote_deck(member, limits):
        _add_gap(document, f"{place} (refused by its name)")
    elif limits.nesting <= 0:
        _add_gap(document, f"{place} (nested too deeply)")
    else:
        try:
            inner = member.read(replace(limits, nesting=limits.nesting - 1))
        except Unreadable as error:
            if phrase := _REASON_PHRASES.get(error.reason):
                advice = f"; {error.detail}" if error.detail == CAN_BE_UNLOCKED else ""
                _add_gap(document, f"{place} ({phrase}{advice})")
            elif error.detail:  # the member gave no text, but some of its parts were not read
                _add_gap(document, f"{error.detail} in {place}")
        except ImportError as error:
            used.readers.add("missing")
            _add_gap(document, f"{place} (needs the {error.name} package)")
        except MemoryError:
            raise
        except Exception:  # noqa: BLE001 - one broken member must not cost the rest
            _add_gap(document, f"{place} (damaged)")
        else:
            include(document, inner, place, heading=name)


def read_only_member(name: str, data: bytes, limits: Limits) -> Document:
    """The document of a file that only wraps another, whose fields and failures are its own."""
    document, load = Document(), partial(bytes, data)
    if limits.lists_members or limits.nesting <= 0 or is_refused(name, limits):
        attach(document, name, len(data), load, limits)
        return document
    limits.used.members += 1
    inner = _read(name, len(data), load, replace(limits, nesting=limits.nesting - 1))
    include(document, inner, f"attachment {name}")
    return replace(document, title=inner.title, created=inner.created, fields=inner.fields)


def _unique_name(name: str, counts: dict[str, int]) -> str:
    """A second "n.txt" is "n.txt (2)", so that a citation leads to one of them."""
    count = counts[name.casefold()] = counts.get(name.casefold(), 0) + 1
    return name if count == 1 else _unique_name(f"{name} ({count})", counts)


def is_refused(name: str, limits: Limits) -> bool:
    """Whether the policy refuses this member, by its path or by its own name."""
    return any(map(limits.refuses, {name, _base_name(name)}))


def _is_keynote_deck(member: Member, limits: Limits) -> bool:
    """Whether a member is refused only for the extension that decks share with private keys."""
    stem, extension = member.name[:-4], member.name[-4:].lower()
    fits = limits.used.unpacked_bytes + member.size <= limits.unpacked_bytes
    if not (extension == ".key" and member.load and fits):
        return False
    # As a folder, the name meets the user's excludes and not the rule for keys.
    if is_refused(f"{stem}.pptx", limits) or limits.refuses(f"{member.name}/"):
        return False
    try:
        return may_be_document(member.load())
    except Exception:  # noqa: BLE001 - what cannot be unpacked stays refused
        return False


def include(document: Document, inner: Document, place: str, heading: str = "") -> None:
    """Add all of `inner` to `document`, with `place` before each of its own places."""
    for section in inner.sections:
        where = ", ".join(filter(None, [place, section.where]))
        above = " > ".join(filter(None, [heading, section.heading]))
        document.sections.append(replace(section, where=where, heading=above))
    document.gaps += [f"{gap} in {place}" if place else gap for gap in inner.gaps]
    document.tracked += [", ".join(filter(None, [place, each])) for each in inner.tracked]


def _read(name: str, size: int, load: Callable[[], bytes], limits: Limits) -> Document:
    if reason := reason_not_to_read(name):
        raise Unreadable(reason)
    if limits.used.unpacked_bytes + size > limits.unpacked_bytes:
        raise Unreadable("too_large")
    limits.used.unpacked_bytes += size
    return extract(load(), _base_name(name), limits)


def _base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _add_gap(document: Document, gap: str) -> None:
    if gap not in document.gaps[-1:]:
        document.gaps.append(gap)
