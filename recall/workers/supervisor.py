"""Starts a worker process, exchanges messages with it, and enforces its time and memory limits."""

import itertools
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ...extractors.rendering import libreoffice
from ..errors import RecallError
from ..store.schema import Content
from ..support.skip_reasons import STARVED
from .batching import BATCH_TIMEOUT_SECONDS, Task
from .interpreter import Interpreter
from .messages import Outcome, RemoteCall, Reply
from .stopwatch import SECONDS_PER_SAMPLE, CpuUsage, Stopwatch

_START_SECONDS = 60.0
_SECONDS_PER_CHECK = 0.1
_CHECKS_PER_SAMPLE = round(SECONDS_PER_SAMPLE / _SECONDS_PER_CHECK)
_SCRIPT = Path(__file__).with_name("main.py")


def lower_priority(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(process.nice(), 10)))


def detach(module: str, function: str, *arguments: object) -> None:
    """Call one of our functions in a process that outlives this one."""
    child = _spawn(sys.executable, subprocess.DEVNULL, "detached")
    assert child.stdin
    with child.stdin:
        pickle.dump((_own_sys_path(), module, function, arguments), child.stdin, protocol=5)
    threading.Thread(target=child.wait, daemon=True).start()


def _spawn(python: str, output: int, *arguments: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [python, "-I", _SCRIPT, *arguments],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.DEVNULL,
        # Its own process group keeps Ctrl-C from it, which would look like a parser's crash. It
        # stays in our session, because Linux may schedule by session and then ignore its priority.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _own_sys_path() -> list[str]:
    # Hermes may have added its packages to sys.path at run time, so a new Python would lack them.
    return [os.path.abspath(folder) for folder in sys.path]


def _request_for(tasks: list[Task]) -> tuple[str, object]:
    """The message for a call or a batch of jobs, in built-in types."""
    if isinstance(call := tasks[0].job, RemoteCall):
        return "call", call._asdict()
    # Paths are sent as bytes, because the worker's Python may decode them differently.
    jobs = [task.job._asdict() for task in tasks]
    return "extract", [job | {"path": os.fsencode(job["path"])} for job in jobs]


def _outcome_from(content: Any = None, **fields: Any) -> Outcome:
    return Outcome(content=content and Content(**content), **fields)


def _cannot_start(python: str, cause: object) -> RecallError:
    return RecallError(
        f"recall cannot start its file reader with {python}: {cause}. Install recall's "
        "dependencies for that Python, or correct the worker_python setting."
    )


class Worker:
    """One worker process. Its methods block, and only one thread may call them."""

    def __init__(self, interpreter: Interpreter, background: bool) -> None:
        """Start a process and wait until it is ready."""
        python, packages = interpreter
        executable = os.path.expanduser(python) or sys.executable
        try:
            self._child = _spawn(executable, subprocess.PIPE)
        except OSError as error:
            raise _cannot_start(executable, error.strerror) from error
        self._process = psutil.Process(self._child.pid)
        # The time and memory limits of what the worker is doing. None while it waits for us.
        self._limits: tuple[Stopwatch, int] | None = (Stopwatch(_START_SECONDS), sys.maxsize)
        self._stopped_for = ""
        threading.Thread(target=self._watch, name="recall-watch", daemon=True).start()
        kind, value = self._exchange(
            [] if python else [*filter(None, [packages]), *_own_sys_path()]
        )
        self._limits = None
        if kind != "ready":
            self.close()
            if self._stopped_for == STARVED:
                raise RecallError("This machine is too busy to start a file reader. Try again.")
            raise _cannot_start(executable, value or "it ended at once")
        # On Windows a virtual environment's python.exe only launches the real one.
        self._process = psutil.Process(value)
        if background:
            lower_priority(self._process)

    def is_alive(self) -> bool:
        return self._child.poll() is None and not self._stopped_for

    def run(self, tasks: list[Task]) -> list[Outcome | Reply]:
        """The results of the first tasks. A failed batch has none, as any file may be at fault."""
        job, is_batch = tasks[0].job, len(tasks) > 1
        seconds = min(job.seconds, BATCH_TIMEOUT_SECONDS) if is_batch else job.seconds
        self._limits = Stopwatch(seconds), job.memory
        try:
            kind, value = self._exchange(_request_for(tasks))
            while kind == "ask":
                self._limits = None
                number, *question = value
                answer = tasks[number].answer(*question)
                self._limits = Stopwatch(seconds), job.memory
                kind, value = self._exchange(answer)
        finally:
            self._limits = None
        result = Reply if isinstance(job, RemoteCall) else _outcome_from
        if kind == "done":
            return [result(**fields) for fields in value]
        self.close()
        return [] if is_batch else [result(failure=self._stopped_for or "crashed")]

    def close(self) -> None:
        with suppress(psutil.Error):
            self._kill()
        with suppress(OSError), self._child:
            self._child.kill()
        with suppress(OSError):
            libreoffice.remove_folders_of(self._process.pid)

    def _exchange(self, message: object) -> tuple[str, Any]:
        """Send a message, and return the kind and value of the next one from the worker."""
        assert self._child.stdin and self._child.stdout
        try:
            pickle.dump(message, self._child.stdin, protocol=5)
            self._child.stdin.flush()
            kind, value = pickle.load(self._child.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return "ended", None
        return kind, value

    def _watch(self) -> None:
        """Kill the worker when it exceeds a limit. This runs in a thread of its own."""
        # Address-space limits do not work on macOS or Windows, so memory is sampled.
        usage = CpuUsage()
        with suppress(psutil.Error):
            for number in itertools.count(1):
                if self._child.returncode is not None or self._stopped_for:
                    break
                time.sleep(_SECONDS_PER_CHECK)
                if not (limits := self._limits):
                    continue
                stopwatch, memory = limits
                if self._process.memory_info().rss > memory:
                    self._stopped_for = "memory"
                elif not number % _CHECKS_PER_SAMPLE:
                    stopwatch.sample(*usage.since_last_sample(self._process))
                    self._stopped_for = stopwatch.failure() if self._limits is limits else ""
            self._kill()

    def _kill(self) -> None:
        # Tesseract is a child, and LibreOffice a grandchild.
        for process in [*self._process.children(recursive=True), self._process]:
            process.kill()
