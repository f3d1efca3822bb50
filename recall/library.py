"""The Python API: every operation on one Hermes home's documents, notes and memory."""

import datetime
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from .errors import BadArgument
from .indexing.run import OnProgress
from .operations import forget, index, ocr, opened, search, semantic, stats
from .operations.arguments import MAX_QUERY_CHARS, When, parse_filters, parse_wordings
from .operations.choose_roots import choose_roots
from .operations.listing.overview import Order, Overview, overview_of
from .operations.listing.reply import Layout, list_documents
from .operations.open import Selection, open_document
from .operations.open_folder import open_folder
from .operations.open_image import open_image
from .operations.page_search.reply import ResultsPage, results_page
from .operations.save import save_member
from .profile import Profile
from .results import (
    ForgetResult,
    Hubs,
    IndexResult,
    Lint,
    ListResult,
    NoteResult,
    Ocr,
    OpenResult,
    PathStatus,
    SearchResult,
    Semantic,
    Stats,
    UnlockResult,
)
from .settings import Settings
from .store.filters import Filter
from .support import packages
from .support.hermes_home import default_home
from .support.paths import locate, looks_like_path
from .support.transcripts_place import CONVERSATIONS, PLACE_FILE
from .support.wording import add_note
from .text.projects import project_name

StrPath = str | os.PathLike[str]

SOURCES = ("documents", "notes", "conversations")
MAX_RESULTS = 25


class Library:
    """A person's documents. It holds nothing open, and may be shared between threads.

    Each method returns what the tool of its name does, and raises `RecallError` for what the tool
    would report as an error.
    """

    def __init__(self, home: StrPath | None = None, settings: Settings | None = None) -> None:
        """`home` is a Hermes home, by default Hermes's own. `settings` default to that home's."""
        folder = Path(home).expanduser().absolute() if home else default_home()
        self._profile = Profile(folder, settings or Settings.load(folder))
        self._profile.require_local()
        self._on_progress: OnProgress | None = None

    @classmethod
    def for_profile(cls, profile: Profile, on_progress: OnProgress | None = None) -> Self:
        """For recall's own front ends, which also know who is asking. Not public."""
        library = cls(profile.home, profile.settings)
        library._profile, library._on_progress = profile, on_progress
        return library

    def index(
        self,
        path: StrPath | Iterable[StrPath] = (),
        *,
        rebuild: bool = False,
        budget_s: float | None = None,
        max_files: int | None = None,
    ) -> IndexResult:
        """Index and remember folders. While the result says `partial`, call again to go on."""
        self._catch_up()
        profile, settings = self._profile, self._profile.settings
        paths = [path] if isinstance(path, str | os.PathLike) else path
        roots = choose_roots(profile, [os.fspath(each) for each in paths], rebuild)
        if self._has_conversations():
            from .memory.turns.journal import Journal

            Journal(profile).mask_again()
        budget_s = settings.budget_s if budget_s is None else budget_s
        max_files = max_files or settings.max_files
        return index.index(profile, roots, budget_s, max_files, self._on_progress)

    def search(
        self,
        query: str = "",
        *,
        also: str | Iterable[str] = (),
        limit: int = 8,
        path: str = "",
        ext: str | Iterable[str] = (),
        after: When = None,
        before: When = None,
        modified_after: When = None,
        modified_before: When = None,
        sender: str = "",
        recipient: str = "",
        explain: bool = False,
        source: str = "",
        project: str = "",
        meta: Mapping[str, object] | None = None,
    ) -> SearchResult:
        """The best documents for a question, which `also` words otherwise. Dates are inclusive.

        With memory on, no question gives the most recent memories.
        """
        if len(query) > MAX_QUERY_CHARS:
            raise BadArgument(f"query is over {MAX_QUERY_CHARS:,} characters. Give its main words.")
        filters = self._filters(
            path=path,
            ext=ext,
            after=after,
            before=before,
            modified_after=modified_after,
            modified_before=modified_before,
            sender=sender,
            recipient=recipient,
            source=source,
            meta=meta,
        )
        if project := project_name("project", project):
            self._require_notes()
            filters = replace(filters, project=project)
        query, *others = parse_wordings(query, also) or [""]
        cut = f"limit is at most {MAX_RESULTS}." if limit > MAX_RESULTS else ""
        limit = max(1, min(limit, MAX_RESULTS))
        if not query.strip() and filters == Filter() and not self._profile.conversations:
            raise BadArgument("query is missing or empty. Give a few words or a question.")
        self._catch_up()
        if self._profile.conversations:
            from .memory.searching.search import search_with_memory

            result = search_with_memory(self._profile, query, others, limit, filters, explain)
        elif self._profile.vault:
            from .notes.search import search_all

            result = search_all(self._profile, query, others, limit, filters, explain)
        else:
            result = search.search(self._profile, query, others, limit, filters, explain)
        add_note(result, cut)
        return result

    def list(
        self,
        words: str = "",
        *,
        path: str = "",
        ext: str | Iterable[str] = (),
        after: When = None,
        before: When = None,
        modified_after: When = None,
        modified_before: When = None,
        sender: str = "",
        recipient: str = "",
        source: str = "",
        meta: Mapping[str, object] | None = None,
        sort: str = "date",
        limit: int | None = 50,
        offset: int = 0,
        line: str = "",
        sum: bool = False,
        group_by: str = "",
    ) -> ListResult:
        """Every document that fits, counted exactly. A `limit` of None gives all rows at once."""
        if max(len(words), len(line)) > MAX_QUERY_CHARS:
            raise BadArgument(f"words and line take {MAX_QUERY_CHARS:,} characters at most.")
        filters = self._list_filters(
            path=path,
            ext=ext,
            after=after,
            before=before,
            modified_after=modified_after,
            modified_before=modified_before,
            sender=sender,
            recipient=recipient,
            source=source,
            meta=meta,
        )
        sort, group_by = sort.strip().lower(), group_by.strip().lower()
        layout = Layout(sort, limit, offset, line.strip(), sum, group_by)
        sync_warning = self._sync_for_list()
        result = list_documents(self._profile, words, filters, layout)
        add_note(result, sync_warning)
        return result

    def overview(self, order: Order, words: str = "", **given: Any) -> Overview:
        """A list and its groups, for recall's own page, with the filters of `list`. Not public."""
        if len(words) > MAX_QUERY_CHARS:
            raise BadArgument(f"words takes {MAX_QUERY_CHARS:,} characters at most.")
        filters, sync_warning = self._list_filters(**given), self._sync_for_list()
        result = overview_of(self._profile, words, filters, order)
        result["notes"] += filter(None, [sync_warning])
        return result

    def search_for_page(self, typed: str, offset: int, **given: Any) -> ResultsPage:
        """Results for recall's own page, with the filters of `search`. Not public."""
        if len(typed) > MAX_QUERY_CHARS:
            raise BadArgument(f"A search takes {MAX_QUERY_CHARS:,} characters at most.")
        filters, sync_warning = self._filters(**given), self._sync_for_list()
        return results_page(self._profile, typed, filters, offset, sync_warning)

    def open(
        self,
        path: StrPath,
        *,
        offset: int = 0,
        max_chars: int | None = None,
        where: str = "",
        find: str = "",
        also: str | Iterable[str] = (),
        outline: bool = False,
        image: bool = False,
        compare: StrPath = "",
        save: bool = False,
        neighbours: bool = False,
        depth: int | None = None,
        path_to: StrPath = "",
    ) -> OpenResult:
        """Part of a file's text as it is on disk now, whether or not the file is indexed."""
        if offset < 0 or (max_chars is not None and max_chars < 1):
            raise BadArgument("offset must be 0 or more, and max_chars 1 or more.")
        if max(len(where), len(find)) > MAX_QUERY_CHARS:
            raise BadArgument(f"where and find take {MAX_QUERY_CHARS:,} characters at most.")
        find, *others = parse_wordings(find, also) or [""]
        selection = Selection(offset, max_chars, where.strip(), find, outline, tuple(others))
        if neighbours or path_to or (depth or 1) != 1:  # a model may fill in the default depth
            if save or compare or image or outline or find:
                raise BadArgument(
                    "neighbours and path_to cannot go with find, outline, image, compare or save."
                )
            return self._follow_links(os.fspath(path), os.fspath(path_to), depth or 1)
        if save:
            if compare or image or outline or find or offset:
                raise BadArgument("save cannot go with find, offset, outline, image or compare.")
            return save_member(self._profile, os.fspath(path), selection.where)
        if compare:
            if image or outline or selection.where or find:
                raise BadArgument("compare cannot go with where, find, outline or image.")
            return self._compare(os.fspath(path), os.fspath(compare), selection)
        if image:
            return self._open_image(os.fspath(path), selection)
        if folder := self._folder_outside_notes(os.fspath(path)):
            return open_folder(self._profile, folder, offset, max_chars)
        self._catch_up()
        if not self._profile.vault:
            return open_document(self._profile, os.fspath(path), selection)
        from .notes.open import open_any

        if self._profile.conversations:
            from .memory.turns.turn_links import place_of

            if place := place_of(self._profile, os.fspath(path)):
                path, turn_heading = place
                selection = selection._replace(where=selection.where or turn_heading)
        result = open_any(self._profile, os.fspath(path), selection)
        opened.record_opening(self._profile, result)
        return result

    def unlock(self, path: StrPath, password: str) -> UnlockResult:
        """Index the locked files under a path. Their text is stored, and the password is not."""
        from .operations.unlock import unlock

        return unlock(self._profile, os.fspath(path), lambda count: password)

    def stats(self) -> Stats:
        """What is indexed, and what is not."""
        self._catch_up()
        if not self._profile.vault:
            return stats.stats(self._profile)
        from .notes.lint import summary

        notes = summary(self._profile)
        result = stats.stats(self._profile)
        result["notes"] = notes
        if self._profile.conversations:
            from .memory.state import status

            result["memory"] = status(self._profile)
        return result

    def status(self, path: StrPath) -> PathStatus:
        """Why one file is or is not findable."""
        return stats.path_status(self._profile, os.fspath(path))

    def forget(self, path: StrPath) -> ForgetResult:
        """Drop a file or folder, and keep it out until this very path is indexed again."""
        self._catch_up()
        if self._has_conversations():
            from .memory.forgetting.forget import forget_named

            if result := forget_named(self._profile, os.fspath(path)):
                return result
        return forget.forget(self._profile, os.fspath(path))

    def forget_all(self) -> ForgetResult:
        """Drop all indexed text and remembered folders. Conversations and forgotten paths stay."""
        if not self._has_conversations():
            return forget.forget_all(self._profile)
        from .memory.forgetting.forget import forget_all_but_conversations

        return forget_all_but_conversations(self._profile)

    def forget_all_conversations(self) -> ForgetResult:
        """Delete every kept turn, and the claims in the notes that rest on them."""
        from .memory.forgetting.forget import forget_all_conversations

        return forget_all_conversations(self._profile)

    def forget_conversations(
        self, *, day: datetime.date | None = None, session: str = "", turn: str = ""
    ) -> ForgetResult:
        """Delete one turn, or those of a day or a session, and the claims that rest on them."""
        if not (day or session.strip() or turn.strip()):
            raise BadArgument("Give a day, a session or a turn.")
        from .memory.forgetting.forget import forget_some, forget_turn

        if turn.strip():  # it is narrower than any day or session
            return forget_turn(self._profile, turn)
        return forget_some(self._profile, day.isoformat() if day else "", session.strip())

    def ocr(self, enabled: bool) -> Ocr:
        """Turn OCR on or off. Turning it on downloads what is missing, and reads waiting scans."""
        return ocr.turn_on(self._profile) if enabled else ocr.turn_off(self._profile)

    def semantic(self, enabled: bool) -> Semantic:
        """Turn search by meaning on or off. Turning it on downloads what is missing."""
        return semantic.turn_on(self._profile) if enabled else semantic.turn_off(self._profile)

    def note(
        self,
        text: str = "",
        *,
        page: str = "",
        cite: StrPath = "",
        where: str = "",
        replaces: str = "",
    ) -> NoteResult:
        """Add a dated bullet to a page in the agent's folder, or correct or remove one."""
        self._require_notes()
        if self._profile.settings.memory:
            from .memory.forgetting.corrections import remember

            return remember(self._profile, text, page, os.fspath(cite), where.strip(), replaces)
        from .notes.write import write_note

        return write_note(self._profile, text, page, os.fspath(cite), where.strip(), replaces)

    def lint(self) -> Lint:
        """The problems in the notes, such as broken links and out-of-date notes."""
        self._require_notes()
        from .notes.lint import lint

        return lint(self._profile)

    def hubs(self, folder: StrPath = "") -> Hubs:
        """The pages of the notes, or of one of their folders, that are linked with the most."""
        self._require_notes()
        from .notes.graph import hubs

        return hubs(self._profile, os.fspath(folder))

    def _follow_links(self, path: str, other: str, depth: int) -> OpenResult:
        self._require_notes()
        from .notes.graph import neighbours, route

        return (
            route(self._profile, path, other) if other else neighbours(self._profile, path, depth)
        )

    def _open_image(self, path: str, selection: Selection) -> OpenResult:
        if selection.outline:
            raise BadArgument("Give outline or image, not both.")
        return open_image(self._profile, self._file_for(path), selection)

    def _compare(self, path: str, other: str, selection: Selection) -> OpenResult:
        from .operations.compare import compare

        profile, paths = self._profile, (self._file_for(path), self._file_for(other))
        result = compare(profile, *paths, selection)
        if profile.vault:
            from .notes.vault import UNTRUSTED, is_untrusted

            if any(is_untrusted(profile, locate(each, profile.cwd)) for each in paths):
                add_note(result, UNTRUSTED)
        return result

    def _file_for(self, path: str) -> str:
        """The path itself, or that of the page of the notes that it names."""
        profile = self._profile
        if profile.vault and not (
            looks_like_path(path) or packages.is_file(locate(path, profile.cwd))
        ):
            from .notes.open import resolve_page_name

            path, _, _ = resolve_page_name(profile, path)
        return path

    def _folder_outside_notes(self, typed: str) -> str:
        """The folder that a path names, if any. With notes on, a bare name is a page's."""
        profile, path = self._profile, locate(typed, self._profile.cwd)
        is_for_notes = profile.vault and (profile.is_in_vault(path) or not looks_like_path(typed))
        return path if packages.is_folder(path) and not is_for_notes else ""

    def _has_conversations(self) -> bool:
        """Whether transcripts exist. They stay on the disk when memory is turned off."""
        return any((self._profile.data / name).exists() for name in (CONVERSATIONS, PLACE_FILE))

    def _catch_up(self) -> None:
        """Close past days and put the transcripts in order, if no timer has done so."""
        if self._profile.conversations:
            from .memory.turns.day_end import caught_up

            self._profile = caught_up(self._profile)

    def _require_notes(self) -> None:
        if not self._profile.vault:
            raise BadArgument("Notes are off. Name their folder in the notes_path setting.")

    def _sync_for_list(self) -> str:
        """Index the notes' latest changes. Gives a warning if that is unfinished."""
        self._catch_up()
        if not self._profile.vault:
            return ""
        from .notes.sync import sync_notes
        from .notes.vault import SYNC_WAIT_SECONDS

        return sync_notes(self._profile, SYNC_WAIT_SECONDS)

    def _list_filters(self, **given: Any) -> Filter:
        filters = self._filters(**given)
        if not self._profile.vault or given.get("source", "").strip():
            return filters
        from .notes.search import without_own_pages

        return without_own_pages(self._profile, filters)

    def _filters(self, *, source: str = "", **given: Any) -> Filter:
        filters = parse_filters(**given)
        if (source := source.strip().lower()) not in ("", *SOURCES):
            raise BadArgument(f"source must be one of {', '.join(SOURCES)}, not {source[:80]!r}.")
        if not self._profile.vault and source in ("", "documents"):
            return filters
        self._require_notes()
        from .notes.search import narrowed

        return narrowed(self._profile, filters, source)
