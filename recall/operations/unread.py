"""Lists by name what was not read, in groups that the same step would mend."""

from collections import defaultdict
from typing import NamedTuple

from ..profile import Profile
from ..store.schema import File
from ..support.skip_reasons import explain
from ..support.wording import listed
from .omissions import omissions
from .visible_index import visible

# Besides the reasons of `skip_reasons`, the policy's rules and the walk's skips.
NEEDS_LIBREOFFICE, PARTLY_READ, EARLIER_TEXT = "needs_libreoffice", "partly_read", "earlier_text"


class Unread(NamedTuple):
    """A file, a message or a folder, and what is known of it besides its group."""

    path: str
    message: int = 0
    detail: str = ""


def unread(profile: Profile) -> dict[str, list[Unread]]:
    groups: defaultdict[str, list[Unread]] = defaultdict(list)

    def add(group: str, file: File, detail: str) -> None:
        groups[group].append(Unread(file.path, file.message, detail))

    with visible(profile) as index:
        for reason in index.count_unread():
            for file in index.catalog.files_with_reason(reason):
                if reason == "unknown_type" and "LibreOffice" in file.detail:
                    add(NEEDS_LIBREOFFICE, file, "")
                else:
                    add(reason, file, file.detail)
        for file in index.catalog.files_with_outdated_text():
            add(EARLIER_TEXT, file, explain(file.read_failure, file.detail))
        for file in index.catalog.files_with_gaps():
            if not file.reason and (stored := index.documents.get(file.document or 0)):
                add(PARTLY_READ, file, listed(stored.gaps))
        for path, reason in omissions(profile, index):
            groups[reason].append(Unread(path))
    return dict(groups)
