"""Drives recall's background threads, so that no test waits for a timer."""

import threading
from contextvars import Context


def running(name):
    return [thread for thread in threading.enumerate() if thread.name == name]


def settle():
    """Wait for what memory does between turns."""
    for name in ("recall-memory", "recall-dream", "recall-notes"):
        for thread in running(name):
            thread.join()


def cancel_timers(name="recall-timer"):
    for timer in (timers := running(name)):
        timer.cancel()
        timer.join()
    return timers


def fire_timers(name="recall-timer"):
    """Let each timer go off at once, without the caller's context, as on its own thread."""
    for timer in cancel_timers(name):
        Context().run(timer.function, *timer.args)
    settle()
