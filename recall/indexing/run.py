"""One index run: takes the run lock, then brings the index up to date step by step."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from ..errors import BadArgument, Busy, DamagedIndex, ModelError
from ..profile import Profile
from ..store import saved_files
from ..store.atomic_files import make_private
from ..store.choices import Choices, editing_choices, load_choices
from ..store.database import discard
from ..store.index import Index, open_for_write
from ..store.schema import NEEDS_EXTRACTION, File
from ..store.writer import RetryPolicy, file_lock
from ..support import fs
from ..support.deadline import Deadline
from ..support.paths import within
from . import mailboxes, maintenance, slow_files
from .ingest import Ingester
from .ocr_setup import OcrSetup, engine_for, ocr_setup
from .outcomes import is_backing_off
from .report import Report
from .roots import is_offline, update_roots
from .walk import Walk

# OCR that fails is tried in each of the next runs, and after this many failures once an hour.
_OCR_QUICK_RETRIES = 4
_OCR_BACKOFF_SECONDS = 3600
_BRIEF_WAIT_SECONDS = 0.3

OnProgress = Callable[[Report], None]


def run(
    profile: Profile,
    roots: Collection[str],
    deadline: Deadline,
    max_files: int,
    on_progress: OnProgress | None = None,
) -> Report:
    """Bring the index up to date for these remembered roots, and any remembered inside them."""
    report = Report(partial=True, on_progress=on_progress)

    def keep_waiting(waited: float) -> bool:
        # A brief wait, as for a thread that stores a slow file, is allowed even past the deadline.
        if waited > _BRIEF_WAIT_SECONDS:
            report.waiting_for_lock = True
            report.show_progress()
        return waited < _BRIEF_WAIT_SECONDS or not deadline.passed()

    make_private(profile.data)
    saved_files.clean(profile.data)
    try:
        # One run at a time for each index.
        with file_lock(profile.data / "recall-run.lock", keep_waiting):
            report.waiting_for_lock = False
            _queue_rebuild(profile, roots, keep_waiting)
            with open_for_write(profile.data, keep_waiting) as index:
                roots = [*roots, *update_roots(profile, index, report)]
                choices = load_choices(profile.data)
                roots = _within_any(choices.roots, roots)
                _Run(profile, choices, index, report, max_files, deadline, roots).update_index()
        report.waiting_for_lock = False
    except Busy:
        report.waiting_for_lock = report.partial = True
    return report


def _queue_rebuild(profile: Profile, requested: Collection[str], retry: RetryPolicy) -> None:
    """Queue every file of the roots that are to be extracted again. A damaged index is replaced."""
    if not (roots := _within_any(load_choices(profile.data).to_rebuild, requested)):
        return
    engine = engine_for(profile)
    try:
        with open_for_write(profile.data, retry) as index:
            index.check()
            with index.transaction():
                for root in roots:
                    index.catalog_writer.requeue_under(root)
                if engine:
                    index.ocr_cache.drop_other_engines(engine)
    except DamagedIndex:
        discard(profile.data)
    with editing_choices(profile.data) as choices:
        choices.to_rebuild.difference_update(roots)


def _within_any(roots: Iterable[str], requested: Collection[str]) -> list[str]:
    return [root for root in roots if any(within(root, each) for each in requested)]


@dataclass
class _Run:
    """The state of one run, which holds the run lock."""

    profile: Profile
    choices: Choices
    index: Index
    report: Report
    max_files: int
    deadline: Deadline
    roots: list[str]
    attempted: set[int] = field(default_factory=set)  # the ids of the files sent to workers
    started_at: float = field(default_factory=time.time)

    def update_index(self) -> None:
        """A file's way from the disk to the store. The cheapest work comes first.

        Every step stops at the deadline. What it leaves undone is in the store for the next run.
        """
        profile, index, deadline = self.profile, self.index, self.deadline
        has_all_roots = len(self.roots) == len(self.choices.roots)
        are_others_partial = not has_all_roots and index.catalog.meta("partial")
        index.save_meta("partial", True)  # in case the process is killed

        # 1. Apply new masking, word and date rules to stored text, and erase what was forgotten.
        is_masked = maintenance.mask_again(index, deadline)
        is_erased = is_masked and maintenance.erase_forgotten(index, profile.data, deadline)
        maintenance.update_terms(index, deadline)
        is_dated = maintenance.update_dates(index, deadline)
        maintenance.queue_outdated(index, profile.settings)
        maintenance.queue_unread(index)
        maintenance.queue_outdated_ocr(index, profile)
        mailboxes.queue_if_limit_changed(index, profile.settings)

        # 2. Walk the folders (walk.py) and compare them with the index (compare.py). New and
        #    changed files become pending, and can already be found by name.
        walk = Walk(profile, self.choices, index, self.report)
        self.roots = [root for root in self.roots if self._is_walkable(root, walk)]
        for is_walked in self._walk_in_rounds(walk):  # noqa: B007 - the last value is used below
            # 3. Extract pending files in workers (workers/pipeline.py), and store the results
            #    (outcomes.py). The newest files come first. A mailbox is only listed, which makes
            #    its messages pending.
            while files := self._next_files():
                self._ingest(files)

        # 4. Run OCR on scans and pictures, by the same route.
        if is_walked and (files := self._next_files_for_ocr()):
            self._ingest(files, self._ocr)
        slow_files.wait_or_detach(profile, self.report, deadline)
        is_extracted = not any(file.pending == NEEDS_EXTRACTION for file in self._pending_files())
        has_all_text = is_walked and is_extracted
        is_ocr_done = is_walked and not self._pending_ocr()

        # 5. Maintenance. The text of a removed file is kept until every file has been extracted,
        #    since the file may only have moved.
        with index.transaction():
            index.mailboxes.drop_whole_texts()
        is_dated = maintenance.settle_dates(index, deadline) and is_dated
        is_pruned = maintenance.drop_unused(index, deadline, reusable_too=has_all_text)
        is_searchable = maintenance.update_terms(index, deadline)
        # Extraction gives better fields than stored text does, so it comes first.
        has_fields = has_all_text and maintenance.add_missing_fields(index, deadline)

        # 6. Make vectors once all else is done, then merge the full-text index.
        steps = is_erased, is_dated, is_extracted, is_ocr_done, is_pruned, is_searchable, has_fields
        self.report.partial = not (all(steps) and self._embed())
        if has_all_text:
            maintenance.compact(index, deadline)

        with index.transaction():
            if not self.report.partial:
                index.ocr_cache.drop_unused()
            index.catalog.set_meta("partial", self.report.partial or are_others_partial)
            index.catalog.set_meta("last_index", time.time())
            if has_all_roots:
                index.catalog.set_meta("last_refresh", time.time())
        index.empty_log()

    def _walk_in_rounds(self, walk: Walk) -> Iterator[bool]:
        """Pauses after each round to say whether the walk is complete.

        A round takes at most half the time that is left, so that files are extracted even if the
        tree is too large to walk in one run.
        """
        catalog, from_the_top = self.index.catalog, sorted(self.roots, reverse=True)
        unwalked = list(filter(self.choices.covers, catalog.unwalked()))
        resumed = list(filter(self._is_in_roots, unwalked))
        new_roots = [root for root in self.roots if fs.isdir(root) and not catalog.folder(root)]
        stack = [*resumed, *new_roots] if resumed else list(from_the_top)
        while True:
            walk.run(stack, Deadline(self.deadline.left() / 2))
            with self.index.transaction():
                self.index.catalog_writer.set_unwalked([*set(unwalked).difference(resumed), *stack])
            yield not stack
            if not stack or self.deadline.passed():
                break
        if resumed and not stack and not self.deadline.passed():
            # The folders that earlier runs listed may have changed since. If this extra round is
            # cut short it is not resumed, or a tree that needs several runs would never be done.
            walk.run(from_the_top, Deadline(self.deadline.left() / 2))
            yield True

    def _ingest(self, files: list[File], ocr: OcrSetup | None = None) -> None:
        context = self.profile, self.index, self.report, self.deadline
        Ingester(*context, ocr=ocr).ingest(files)

    def _next_files(self) -> list[File]:
        """The pending files that this run may still attempt. They count as attempted from here."""
        limit = 0 if self._is_out_of_time() else self.max_files - len(self.attempted)
        untried = (file for file in self._pending_files() if file.id not in self.attempted)
        files = list(islice(untried, limit))
        self.attempted.update(file.id for file in files)
        return files

    def _next_files_for_ocr(self) -> list[File]:
        """Empty while any file waits for its first attempt, since OCR is far slower."""
        waiting = {file.id for file in self._pending_files() if file.pending == NEEDS_EXTRACTION}
        if self._is_out_of_time() or not waiting <= self.attempted:
            return []
        files = self._pending_ocr()
        return files[: self.max_files - len(self.attempted.difference(file.id for file in files))]

    def _is_out_of_time(self) -> bool:
        """A run that has done nothing yet may start one piece of work after its deadline."""
        return bool(self.attempted) and self.deadline.passed()

    def _embed(self) -> bool:
        """Make the missing vectors. Returns False if more could be made, given more time."""
        if not self.choices.semantic:
            return True
        from ..semantic.vectors import embed_pending

        if self._is_out_of_time():
            return not self.index.vectors.count_waiting()
        try:
            return embed_pending(self.profile, self.index, self.deadline)
        except (ModelError, BadArgument) as error:
            self.report.note = f"No vectors were made. {error}"
            return True

    def _pending_ocr(self) -> list[File]:
        """The files that need OCR, but for those that failed too recently. Empty with no engine."""
        now = time.time()
        files = [
            file
            for file in self.index.catalog.files_for_ocr()
            if self._may_read(file)
            and not (file.ocr_failures and self.started_at <= file.ocr_failed_at <= now)
            and (
                file.ocr_failures < _OCR_QUICK_RETRIES
                or abs(now - file.ocr_failed_at) > _OCR_BACKOFF_SECONDS
            )
        ]
        return files if files and self._ocr else []

    @cached_property
    def _ocr(self) -> OcrSetup | None:
        return ocr_setup(self.profile)

    def _pending_files(self) -> Iterator[File]:
        files = self.index.catalog.pending_files()
        return (file for file in files if self._may_read(file) and not is_backing_off(file))

    def _may_read(self, file: File) -> bool:
        """A message waits while its mailbox does, since it may have moved."""
        is_listed = not file.message or file.mailbox_mtime_ns is not None
        return is_listed and self._is_in_roots(file.path)

    def _is_in_roots(self, path: str) -> bool:
        return self.choices.root_of(path) in self.roots

    def _is_walkable(self, root: str, walk: Walk) -> bool:
        """A root that the policy refuses is also removed from the index."""
        if self.profile.policy.refusal(root, folder=not fs.isfile(root)):
            walk.remove(root)
            return False
        return not is_offline(self.choices, root)
