"""The worker process. It runs as a script, serves requests, and exits when its input closes.

Hermes imports the plugin under a name that no other process can import, so `multiprocessing`
cannot start a worker, and messages are pickles of built-in types only.
"""

import faulthandler
import gc
import importlib
import importlib.util
import os
import pickle
import queue
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

_PACKAGE = "_recall_worker"
# Both are longer than the parent gives a file, so that the parent normally acts first.
STUCK_CPU_SECONDS, STUCK_WALL_SECONDS = 200, 1000


def main() -> None:
    # Private copies of the pipes: parsers print, and on Windows a thread that waits on standard
    # input blocks the loading of libraries.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    devnull = os.open(os.devnull, os.O_RDWR)  # noqa: TID251
    os.dup2(devnull, 0)
    os.dup2(devnull, 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    def send(*message: object) -> None:
        pickle.dump(message, replies, protocol=5)
        replies.flush()

    def ask(*question: object) -> Any:
        send("ask", question)
        return inbox.get()

    sys.path[:] = inbox.get() or sys.path
    try:
        pipeline = _import_pipeline()
    except ImportError as error:
        send("failed", str(error))
        return
    timers = devnull, STUCK_CPU_SECONDS, STUCK_WALL_SECONDS
    threading.Thread(target=exit_if_stuck, args=timers, daemon=True).start()
    # Parsers make many small objects and few cycles, so the default collector wastes their time.
    gc.freeze()
    gc.set_threshold(50_000)
    send("ready", os.getpid())
    while True:
        kind, request = inbox.get()
        if kind == "call":
            send("done", [_call(request["module"], request["function"], request["arguments"])])
        else:
            jobs = [pipeline.Job(**job | {"path": os.fsdecode(job["path"])}) for job in request]
            send("done", [_as_dict(outcome) for outcome in pipeline.process_batch(jobs, ask)])


def _as_dict(outcome: Any) -> Any:
    return outcome._asdict() | {"content": outcome.content and outcome.content._asdict()}


def run_detached() -> None:
    """Make the one call that `supervisor.detach` sends."""
    sys.path[:], module, function, arguments = pickle.load(sys.stdin.buffer)
    _import_pipeline()
    _call(module, function, arguments)


def _call(module: str, function: str, arguments: tuple[object, ...]) -> dict[str, object]:
    """Call one of recall's functions, and return the fields of a `Reply`."""
    try:
        loaded = importlib.import_module(f"{_PACKAGE}.recall.{module}")
        return {"value": getattr(loaded, function)(*arguments)}
    except ImportError as error:
        return {"failure": "missing_library", "detail": error.name or ""}
    except Exception as error:  # noqa: BLE001 - the caller words it for the user
        message = " ".join(str(error).split())[:200]
        return {"failure": "failed", "detail": f"{type(error).__name__}: {message}"}


def _listen(requests: BinaryIO, inbox: "queue.SimpleQueue[Any]") -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        with suppress(Exception):  # nothing may keep it from ending
            sys.modules[f"{_PACKAGE}.extractors.rendering.libreoffice"].abandon()
        os._exit(0)


def exit_if_stuck(devnull: int, cpu_seconds: float, wall_seconds: float) -> None:
    """Keep resetting two timers that end the process if they run out.

    A parser stuck in C code blocks every thread, including the one that would notice that the
    parent has died. It blocks this thread too, and so lets a timer run out.
    """
    while True:
        faulthandler.dump_traceback_later(wall_seconds, exit=True, file=devnull)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)  # its signal ends the process
        time.sleep(cpu_seconds / 100)


def _import_pipeline() -> Any:
    """Import the plugin from its folder, under a package name of the worker's own."""
    root = Path(__file__).resolve().parents[2]
    spec = importlib.util.spec_from_file_location(
        _PACKAGE, root / "__init__.py", submodule_search_locations=[str(root)]
    )
    assert spec is not None
    sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{_PACKAGE}.recall.workers.pipeline")


if __name__ == "__main__":
    try:
        run_detached() if sys.argv[1:] == ["detached"] else main()
    finally:
        # An orderly exit would wait for the listening thread's lock on its pipe.
        os._exit(1)
