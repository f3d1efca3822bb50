"""Tags a dream's new claims with their project, and tells which lines are another project's."""

from collections.abc import Iterable, Mapping

from ...text.projects import project_of, tagged, untagged
from ...wiki.bullets import note_in, note_key
from ..claims import Claim, claim_in
from ..turns.turn import Turn


class ProjectTags:
    """The projects of the pages and turns that the model was shown, for a batch of `project`."""

    def __init__(self, project: str, pages: Mapping[str, str], turns: Iterable[Turn]) -> None:
        self._project = project
        self._lines = {line.rstrip() for text in pages.values() for line in text.splitlines()}
        self._by_bare_line = {untagged(line): line for line in sorted(self._lines)}
        claims = filter(None, map(claim_in, sorted(self._lines)))
        self._of_turn = {turn: project_of(c.text) for c in claims for _, turn in c.citations}
        self._of_turn |= {turn.id: turn.project for turn in turns}
        notes = filter(None, map(note_in, sorted(self._lines)))
        self._of_note = {note_key(untagged(note.text)): project_of(note.text) for note in notes}

    def applied_to(self, page: str) -> str:
        """A proposed page in which each tag comes from the evidence, whatever the model wrote."""
        return "".join(
            line.replace(line.rstrip(), self._tagged(line.rstrip()), 1)
            for line in page.splitlines(keepends=True)
        )

    def other_project(self, line: str) -> str:
        """The project of a claim or note, if that is not the batch's."""
        project = project_of(line) if claim_in(line) or note_in(line) else ""
        return "" if project == self._project else project

    def _tagged(self, line: str) -> str:
        if not line or line in self._lines:
            return line
        if old := self._by_bare_line.get(bare := untagged(line)):
            return old
        if not (claim := claim_in(bare)):
            return line
        indent, marker, rest = bare.partition(bare.split()[0])
        return indent + marker + rest.replace(claim.text, tagged(claim.text, self._of(claim)), 1)

    def _of(self, claim: Claim) -> str:
        """What is said in several projects belongs to none of them."""
        if not claim.citations:  # it was a note
            return self._of_note.get(note_key(claim.fact), "")
        projects = {self._of_turn.get(turn, "") for _, turn in claim.citations}
        return "" if len(projects) > 1 else projects.pop()
