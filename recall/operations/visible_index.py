"""The index without the files that the asker may not see, so that no reply can depend on them.

Checking every file with the gate would take seconds, so only likely refusals are checked.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from ..indexing import policy_check
from ..profile import Profile
from ..store.index import Index, open_for_read
from ..store.schema import NEEDS_RETRY, File
from ..store.view import View
from ..support import fs
from ..support.skip_reasons import SECRET_CONTENT
from .gate import Gate
from .unlistable import unlistable


class Visible(View):
    """The index as one request may see it, with that request's gate."""

    def __init__(self, profile: Profile, index: Index) -> None:
        super().__init__(index)
        self._profile, self.gate = profile, Gate(profile)
        self.is_limited = not profile.may_know_hidden_files or bool(
            profile.speaker and profile.vault
        )
        candidates = self.catalog.files_of([], self._possibly_refused())
        refused = [file for file in candidates if not self._admits(file)]
        hidden = {file.id for file in refused}
        for mailbox in (file for file in refused if file.is_mailbox):
            hidden.update(message.id for message in self.catalog.messages_in(mailbox.path))
        hidden.update(self._of_other_people(), policy_check.refused_files(self, profile.policy))
        may_have_unused = self.is_limited or self.catalog.meta("partial") or self.owes_erasing()
        self.hide(hidden, self.unused_documents() if may_have_unused else [])

    @property
    def roots(self) -> list[str]:
        return [root for root in self.gate.choices.roots if self._may_know(root)]

    @property
    def missing_roots(self) -> list[str]:
        return [root for root in self.gate.missing_roots if self._may_know(root)]

    def unwalked(self) -> list[str]:
        covers, may_see = self.gate.choices.covers, self._profile.may_see
        return [path for path in self.catalog.unwalked() if covers(path) and may_see(path)]

    def unlistable(self) -> list[str]:
        """The folders that a run could not list. Only the owner is told of those below a root."""
        folders = filter(self._may_know, unlistable(self, self.gate.choices))
        return [
            each for each in folders if self._profile.may_know_hidden_files or each in self.roots
        ]

    def count_unread(self) -> dict[str, int]:
        """The files that are findable by their names only, by the reason."""
        return {why: n for why, n in self.catalog.count_reasons().items() if why != SECRET_CONTENT}

    def owes_erasing(self) -> bool:
        """Whether forgotten text is hidden, but still in the database."""
        return self.catalog.meta("erased") != self.gate.choices.forgets

    def is_unfinished(self) -> bool:
        if not self.is_limited:
            return super().is_unfinished()
        # A run may have been cut short by other people's files alone.
        waiting = self.documents.count_unindexed() + self.catalog.count_pending(NEEDS_RETRY)
        return bool(waiting or self.unwalked() or self.documents.with_outdated_masking())

    def _admits(self, file: File) -> bool:
        """A file refused for its content stays in the owner's view, so that a miss can name it."""
        return self.gate.admits(
            file._replace(reason="") if self._profile.may_know_hidden_files else file
        )

    def _may_know(self, root: str) -> bool:
        """Everyone has transcripts in the conversations folder, so everyone may know of it."""
        return root == self._profile.conversations or self._profile.may_see(root)

    def _possibly_refused(self) -> Iterator[int]:
        """The files outside the roots, those just forgotten, and where it matters the links."""
        choices = self.gate.choices
        yield from self.outside(choices.roots)
        if self.owes_erasing():
            yield from (f.id for path in choices.forgotten for f in self.catalog.files_under(path))
        all_pass = policy_check.all_pass(self, self._profile.policy)
        if self.is_limited or self.owes_erasing() or not all_pass:
            yield from self.links_and_those_with(SECRET_CONTENT)

    def _of_other_people(self) -> Iterator[int]:
        """The files in folders that this asker may not see, such as others' transcripts."""
        if not self.is_limited:
            return
        profile = self._profile
        closed = [root for root in self.gate.choices.roots if not profile.may_see(root)]
        for top in {*closed, *profile.own_folders}:
            for path, files in self.by_folder(top):
                is_apart = profile.is_standing_page(path)  # it says nothing of its folder
                yield from () if profile.may_see(top if is_apart else path) else files
        if profile.vault and not profile.may_see_standing_pages:
            linked = filter(None, map(self.catalog.file, map(fs.realpath, profile.standing_pages)))
            pages = [*self.catalog.files_in(profile.vault), *linked]
            yield from (page.id for page in pages if not profile.may_see(page.path))


@contextmanager
def visible(profile: Profile) -> Iterator[Visible]:
    with open_for_read(profile.data) as index:
        yield Visible(profile, index)
