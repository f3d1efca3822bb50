"""How does a file inside a file get read? By the same route, under the same policy and limits."""

from collections.abc import Callable
from dataclasses import replace

from .formats import extract, reason_not_to_read
from .model import Document, Limits, Unreadable

_WHY = {
    "damaged": "damaged",
    "encrypted": "needs a password",
    "too_large": "too large",
    "unknown_type": "no reader for its kind",
}


def attach(
    document: Document, name: str, size: int, load: Callable[[], bytes], limits: Limits
) -> None:
    """Add a member's sections to `document`, cited as "attachment quote.pdf, page 2".

    `size` is what it claims to unpack to; `load` is called only if it may be read. Whatever keeps
    it from being read becomes a gap.
    """
    place, used = f"attachment {name}", limits.used
    used.members += 1
    if used.members > limits.members:
        _note(document, f"attachments after the first {limits.members:,}")
    elif limits.refuses(name):
        _note(document, f"{place} (refused by its name)")
    elif limits.nesting <= 0:
        _note(document, f"{place} (nested too deeply)")
    else:
        try:
            inner = _read(name, size, load, limits)
        except Unreadable as error:
            if why := _WHY.get(error.reason):
                _note(document, f"{place} ({why})")
        except ImportError as error:
            used.readers.add("missing")
            _note(document, f"{place} (needs the {error.name} package)")
        else:
            include(document, inner, place, heading=name)


def include(document: Document, inner: Document, place: str, heading: str = "") -> None:
    """Add all of `inner` to `document`, with `place` before each of its own places."""
    for section in inner.sections:
        where = ", ".join(filter(None, [place, section.where]))
        above = " > ".join(filter(None, [heading, section.heading]))
        document.sections.append(replace(section, where=where, heading=above))
    document.gaps += [f"{gap} in {place}" for gap in inner.gaps]


def _read(name: str, size: int, load: Callable[[], bytes], limits: Limits) -> Document:
    if reason := reason_not_to_read(name):
        raise Unreadable(reason)
    if limits.used.unpacked_bytes + size > limits.unpacked_bytes:
        raise Unreadable("too_large")
    limits.used.unpacked_bytes += size
    try:
        data = load()
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        # One broken member must not cost the rest.
        raise Unreadable("damaged") from error
    return extract(data, name.rpartition("/")[2], replace(limits, nesting=limits.nesting - 1))


def _note(document: Document, gap: str) -> None:
    if gap not in document.gaps[-1:]:
        document.gaps.append(gap)
