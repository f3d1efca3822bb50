"""Who reads a file? A few long-lived worker processes, each watched for time and memory."""

import functools
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, overload

import psutil

from ..errors import RecallError
from ..store.schema import Content
from .jobs import Ask, Errand, Job, Outcome, Reply

IDLE_SECONDS = 30.0
_START_SECONDS = 60.0
_WATCH_SECONDS = 0.1
_SCRIPT = Path(__file__).with_name("worker.py")

_Task = tuple[Future[Any], Job | Errand, Ask]


def lower_priority(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(process.nice(), 10)))


def detach(module: str, function: str, *arguments: object) -> None:
    """Call one of our functions in a process that outlives this one."""
    child = _start(sys.executable, subprocess.DEVNULL, "detached")
    assert child.stdin
    with child.stdin:
        pickle.dump((_own_path(), module, function, arguments), child.stdin, protocol=5)
    threading.Thread(target=child.wait, daemon=True).start()


def _start(python: str, output: int, *words: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [python, "-I", _SCRIPT, *words],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.DEVNULL,
        # Apart from the terminal, so that Ctrl-C is not mistaken for a parser's crash.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _own_path() -> list[str]:
    # Hermes's own interpreter may be bare, with its packages added at run time.
    return [os.path.abspath(folder) for folder in sys.path]


class _Worker:
    """One process. Its methods block, and belong to one thread."""

    def __init__(self, python: str, background: bool) -> None:
        self._python = os.path.expanduser(python) or sys.executable
        try:
            self._child = _start(self._python, subprocess.PIPE)
        except OSError as error:
            raise self._cannot_start(error.strerror) from error
        self._limits: tuple[float, int] | None = (time.monotonic() + _START_SECONDS, sys.maxsize)
        self._stopped_for = ""
        self._process = psutil.Process(self._child.pid)
        threading.Thread(target=self._watch, name="recall-watch", daemon=True).start()
        kind, value = self._exchange([] if python else _own_path())
        self._limits = None
        if kind != "ready":
            self.close()
            raise self._cannot_start(value or "it ended at once")
        # On Windows a virtual environment's python.exe only launches the real one.
        self._process = psutil.Process(value)
        if background:
            lower_priority(self._process)

    def is_alive(self) -> bool:
        return self._child.poll() is None and not self._stopped_for

    def do(self, job: Job | Errand, answer: Ask) -> Outcome | Reply:
        is_errand = isinstance(job, Errand)
        request = ("call", *job) if is_errand else ("read", os.fsencode(job[0]), *job[1:])
        self._limits = time.monotonic() + job.seconds, job.memory
        try:
            kind, value = self._exchange(request)
            while kind == "ask":
                self._limits = None
                reply = answer(*value)
                self._limits = time.monotonic() + job.seconds, job.memory
                kind, value = self._exchange(reply)
        finally:
            self._limits = None
        if kind != "done":
            self.close()
            return (Reply if is_errand else Outcome)(failure=self._stopped_for or "crashed")
        if is_errand:
            return Reply(*value)
        outcome = Outcome(*value)
        return outcome._replace(content=outcome.content and Content(*outcome.content))

    def close(self) -> None:
        with suppress(psutil.Error):
            self._kill()
        with suppress(OSError), self._child:
            self._child.kill()

    def _exchange(self, message: object) -> tuple[str, Any]:
        assert self._child.stdin and self._child.stdout
        try:
            pickle.dump(message, self._child.stdin, protocol=5)
            self._child.stdin.flush()
            kind, value = pickle.load(self._child.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return "ended", None
        return kind, value

    def _watch(self) -> None:
        # Address-space limits do not work on macOS or Windows, so memory is sampled.
        with suppress(psutil.Error):
            while self._child.returncode is None and not self._stopped_for:
                time.sleep(_WATCH_SECONDS)
                if not (limits := self._limits):
                    continue
                if time.monotonic() > limits[0]:
                    self._stopped_for = "timeout"
                elif self._process.memory_info().rss > limits[1]:
                    self._stopped_for = "memory"
            self._kill()

    def _kill(self) -> None:
        for process in [*self._process.children(), self._process]:  # Tesseract is a child
            process.kill()

    def _cannot_start(self, cause: object) -> RecallError:
        return RecallError(
            f"recall cannot start its file reader with {self._python}: {cause}. Install recall's "
            "dependencies for that Python, or correct the worker_python setting."
        )


class Pool:
    """Workers start when there is work for them, and end when they have been idle a while."""

    def __init__(self, python: str, size: int, background: bool) -> None:
        self.size = size
        self._python, self._background = python, background
        self._jobs: queue.SimpleQueue[_Task] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._threads = self._unfinished = 0

    @overload
    def submit(self, job: Job, answer: Ask) -> Future[Outcome]: ...
    @overload
    def submit(self, job: Errand) -> Future[Reply]: ...
    def submit(self, job: Job | Errand, answer: Ask = lambda: None) -> Future[Any]:
        """`answer` is put the worker's questions, on another thread."""
        future: Future[Any] = Future()
        with self._lock:
            self._jobs.put((future, job, answer))
            self._unfinished += 1
            if self._threads < min(self.size, self._unfinished):
                self._threads += 1
                # Daemons, unlike an executor's threads, so that a slow file never delays exit.
                threading.Thread(target=self._serve, name="recall-read", daemon=True).start()
        return future

    def _serve(self) -> None:
        worker: _Worker | None = None
        while task := self._next_task():
            future, job, answer = task
            if future.set_running_or_notify_cancel():
                try:
                    if not (worker and worker.is_alive()):
                        worker = self._replace(worker)
                    future.set_result(worker.do(job, answer))
                except Exception as error:  # noqa: BLE001 - the future carries it to the caller
                    if worker:
                        worker.close()
                    future.set_exception(error)
            del task, future, answer
            with self._lock:
                self._unfinished -= 1
        if worker:
            worker.close()

    def _replace(self, worker: _Worker | None) -> _Worker:
        if worker:
            worker.close()
        return _Worker(self._python, self._background)

    def _next_task(self) -> _Task | None:
        while True:
            with suppress(queue.Empty):
                return self._jobs.get(timeout=IDLE_SECONDS)
            with self._lock:
                if self._jobs.empty():
                    self._threads -= 1
                    return None


@functools.cache
def indexing_pool(python: str) -> Pool:
    # Two at least, so that one slow file does not hold up the rest.
    return Pool(python, size=max(2, min(os.cpu_count() or 2, 6)), background=True)


@functools.cache
def opening_pool(python: str) -> Pool:
    """Apart from indexing, so that someone waiting for a page never queues behind a crawl."""
    return Pool(python, size=2, background=False)


@functools.cache
def ocr_pool(python: str) -> Pool:
    """One worker: an engine takes a gigabyte, and uses several cores by itself."""
    return Pool(python, size=1, background=True)


@functools.cache
def model_pool(python: str, *, background: bool) -> Pool:
    """One worker for making vectors, and one for searches, which must not queue behind it."""
    return Pool(python, size=1, background=background)
