"""Pools of long-lived worker processes. Each worker has a thread that feeds it."""

import functools
import os
import threading
from concurrent.futures import Future
from contextlib import closing
from typing import Any

from ..profile import Profile
from ..support.deadline import Deadline
from .batching import Task, TaskQueue
from .interpreter import Interpreter, interpreter_for
from .messages import Ask, Job, Outcome, RemoteCall, Reply
from .supervisor import Worker

IDLE_SECONDS = 30.0


class Pool:
    """Workers start when there is work for them, and end when they have been idle a while."""

    def __init__(
        self, interpreter: Interpreter, size: int, background: bool, max_replacements: int = 0
    ) -> None:
        self.size, self._max_replacements = size, max_replacements
        self._interpreter, self._background = interpreter, background
        self._queue = TaskQueue(size)
        self._lock = threading.Lock()
        self._threads = self._unfinished = 0
        self._slow_jobs: set[Future[Outcome]] = set()

    def submit(
        self, job: Job, answer: Ask, size: int = 0, deadline: Deadline | None = None
    ) -> Future[Outcome]:
        """Queue a job. `answer` is called on another thread for each question from the worker.

        Given its size and a deadline, the file may be extracted in a batch.
        """
        return self._add(Task(Future(), job, answer, size, deadline))

    def call(self, call: RemoteCall) -> Future[Reply]:
        return self._add(Task(Future(), call, lambda: None, size=0, deadline=None))

    def _add(self, task: Task) -> Future[Any]:
        with self._lock:
            self._queue.add(task)
            self._unfinished += 1
            if self._threads < min(self._max_threads(), self._unfinished):
                self._threads += 1
                # Daemons, unlike an executor's threads, so that a slow file never delays exit.
                threading.Thread(target=self._serve, name="recall-read", daemon=True).start()
        return task.future

    def add_replacement_worker(self, slow: Future[Outcome]) -> None:
        """Allow one more worker until this job is done, so that it does not block later jobs."""
        self._slow_jobs.add(slow)
        slow.add_done_callback(self._slow_jobs.discard)

    def _max_threads(self) -> int:
        return self.size + min(len(self._slow_jobs), self._max_replacements)

    def _serve(self) -> None:
        worker: Worker | None = None
        while tasks := self._next_tasks():
            remaining = tasks[1:]
            # Only the first task is marked as running. The others can still be cancelled, so a
            # run that ends leaves few files to finish in the background.
            if tasks[0].start():
                try:
                    if not (worker and worker.is_alive()):
                        if worker:
                            worker.close()
                        worker = Worker(self._interpreter, self._background)
                    remaining = _deliver(tasks, worker.run(tasks))
                except Exception as error:  # noqa: BLE001 - the future carries it to the caller
                    if worker:
                        worker.close()
                    tasks[0].future.set_exception(error)
            self._queue.put_back(remaining)
            with self._lock:
                self._unfinished -= len(tasks) - len(remaining)
            del tasks, remaining  # frees their results while this thread waits
        if worker:
            worker.close()

    def _next_tasks(self) -> list[Task]:
        """Wait for a task or a batch. Returns an empty list if this thread should end."""
        is_idle = False
        while True:
            with self._lock:
                if self._threads > self._max_threads() or (is_idle and not self._queue):
                    self._threads -= 1
                    return []
            if tasks := self._queue.take(IDLE_SECONDS):
                return tasks
            is_idle = True


def _deliver(tasks: list[Task], results: list[Outcome | Reply]) -> list[Task]:
    """Set the results of the first tasks, and return the tasks that are still to do."""
    if not results:
        return [task.unbatched() for task in tasks]  # the batch failed, so find the file at fault
    for task, result in zip(tasks, results, strict=False):
        if task.start():
            task.future.set_result(result)
    return tasks[len(results) :]


def call_once(interpreter: Interpreter, call: RemoteCall) -> Reply:
    """Make a call in a new worker, which then ends."""
    with closing(Worker(interpreter, background=False)) as worker:
        (reply,) = worker.run([Task(Future(), call, lambda: None, size=0, deadline=None)])
    assert isinstance(reply, Reply)
    return reply


@functools.cache
def _pool(use: str, interpreter: Interpreter, size: int, background: bool, spare: int = 0) -> Pool:
    """One for each use. Newly installed packages make another interpreter, and so new workers."""
    return Pool(interpreter, size, background, max_replacements=spare)


def indexing_pool(profile: Profile, *, background: bool) -> Pool:
    """Background work has a separate pool, because a lowered priority cannot be raised again."""
    # Two at least, so that one slow file does not hold up the rest.
    size = max(2, min(os.cpu_count() or 2, 6))
    return _pool("indexing", interpreter_for(profile, "ocr"), size, background, spare=size)


def opening_pool(profile: Profile) -> Pool:
    """A separate pool, so that opening a file never waits behind an index run."""
    return _pool("opening", interpreter_for(profile, "ocr"), size=2, background=False)


def thumbnail_pool(profile: Profile) -> Pool:
    """One worker at low priority, so that neither a search nor an opened page waits for it."""
    return _pool("thumbnails", interpreter_for(profile, "ocr"), size=1, background=True)


def ocr_pool(profile: Profile, *, background: bool) -> Pool:
    """One worker: an engine takes a gigabyte, and uses several cores by itself."""
    return _pool("ocr", interpreter_for(profile, "ocr"), size=1, background=background)


def model_pool(profile: Profile, *, for_indexing: bool, background: bool) -> Pool:
    """One worker for making vectors, and one for searches, which must not queue behind it."""
    use = "vectors" if for_indexing else "queries"
    return _pool(use, interpreter_for(profile, "semantic"), size=1, background=background)
