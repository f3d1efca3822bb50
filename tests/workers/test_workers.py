"""A worker that crashes, hangs or is slow costs one file at most, and no worker is left behind."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import psutil
import pytest
from helpers import RECALL, eventually, names, pick, posix_only, write
from hermes_recall.recall import Library, RecallError, Settings
from hermes_recall.recall.profile import Profile
from hermes_recall.recall.workers import main as worker_script
from hermes_recall.recall.workers import messages, pool, stopwatch


def workers_of(process):
    return [child for child in process.children() if child.status() != psutil.STATUS_ZOMBIE]


@contextmanager
def indexing_elsewhere(python, folder, seconds_per_file=messages.SECONDS_PER_FILE):
    """A process that indexes the folder, and its one worker, once that has started."""
    code = (
        "import sys; from hermes_recall.recall import *;"
        "from hermes_recall.recall.support.hermes_home import default_home;"
        "from hermes_recall.recall.library import Profile;"
        "from hermes_recall.recall.workers import messages as jobs;"
        f"jobs.SECONDS_PER_FILE = {seconds_per_file};"
        "settings = Settings(worker_python=sys.argv[1]);"
        "profile = Profile(default_home(), settings, is_background=True);"
        "Library.for_profile(profile).index(sys.argv[2])"
    )
    with subprocess.Popen([sys.executable, "-c", code, python, folder]) as parent:
        [worker] = eventually(lambda: workers_of(psutil.Process(parent.pid)))
        eventually(lambda: worker.nice() > os.nice(0))
        yield parent, worker


@posix_only
def test_a_parser_that_fails_costs_one_file(unruly, docs, fault):
    text, reason = fault
    bad = write(docs / "bad.txt", text)
    write(docs / "good.txt", "quagga", age_days=1)
    assert pick(unruly.index(docs), "indexed errors partial") == {
        "indexed": 1, "errors": 1, "partial": False,
    }  # fmt: skip
    assert unruly.stats()["failed"] == {reason: {"count": 1, "samples": [str(bad)]}}
    assert names(unruly, "quagga") == ["good.txt"]


@posix_only
def test_a_file_that_outlasts_the_budget_is_finished_in_the_background(unruly, docs, tmp_path):
    write(docs / "slow.txt", str(tmp_path / "quagga"))
    assert unruly.index(docs, budget_s=0.1)["partial"]
    write(tmp_path / "quagga")
    assert eventually(lambda: names(unruly, "quagga")) == ["slow.txt"]


@posix_only
def test_slow_files_in_every_worker_do_not_stall_the_next_run(unruly, docs, tmp_path):
    before = set(workers_of(psutil.Process()))
    size = pool.indexing_pool(Profile(tmp_path, Settings()), background=False).size
    for number in range(size):
        write(docs / f"slow{number}.txt", str(tmp_path / "okapi"))
        assert unruly.index(docs, budget_s=0.1)["partial"]
    write(docs / "good.txt", "quagga")
    unruly.index(budget_s=0.1)
    assert eventually(lambda: names(unruly, "quagga")) == ["good.txt"]
    write(tmp_path / "okapi")
    eventually(lambda: unruly.stats()["pending"] == {})
    # The replacement worker is not kept.
    eventually(lambda: len(set(workers_of(psutil.Process())) - before) == size, seconds=20)


@posix_only
def test_there_are_only_so_many_replacement_workers(unruly, docs, tmp_path):
    started = []

    def answer(*question):
        started.append(threading.current_thread())  # each worker has a thread of its own
        return False

    workers = pool.Pool(
        pool.Interpreter(str(tmp_path / "python")), size=1, background=True, max_replacements=1
    )
    job = messages.job_for(
        str(write(docs / "slow.txt", str(tmp_path / "quagga"))), Settings(), False
    )
    for _ in range(2):
        eventually((slow := workers.submit(job, answer)).running)
        workers.add_replacement_worker(slow)
    third = workers.submit(job, answer)
    eventually(lambda: len(started) >= 2)
    write(tmp_path / "quagga")
    assert third.result().content
    assert len(set(started)) == 2


@posix_only
def test_a_file_is_not_blamed_for_the_time_that_a_run_is_suspended(unruly, docs, tmp_path):
    write(docs / "slow.txt", str(tmp_path / "quagga"))
    with indexing_elsewhere(tmp_path / "python", docs, seconds_per_file=3) as (parent, _):
        time.sleep(0.2)  # for the worker to be given its file
        parent.send_signal(signal.SIGSTOP)
        time.sleep(3.5)
        parent.send_signal(signal.SIGCONT)
        time.sleep(0.3)
        write(tmp_path / "quagga")
    assert names(unruly, "quagga") == ["slow.txt"]


@posix_only
def test_the_command_returns_on_time_and_a_slow_file_is_still_finished(
    unruly, home, docs, tmp_path
):
    write(docs / "slow.txt", str(tmp_path / "quagga"))
    settings = {"settings": {"worker_python": str(tmp_path / "python")}}
    write(home / "config.yaml", json.dumps({"plugins": {"entries": {"recall": settings}}}))
    # The file cannot end until the command has.
    result = json.loads(
        subprocess.check_output([*RECALL, "index", docs, "--budget-s=0.1", "--json"])
    )
    assert result["partial"] and "Still reading in the background: 1 slow file" in result["note"]
    write(tmp_path / "quagga")
    assert eventually(lambda: names(unruly, "quagga")) == ["slow.txt"]


@posix_only
def test_a_file_forgotten_while_it_is_being_read_is_not_stored(unruly, docs, tmp_path):
    slow = write(docs / "slow.txt", str(tmp_path / "quagga"))
    unruly.index(docs, budget_s=0.1)
    unruly.forget(slow)
    write(tmp_path / "quagga")
    assert pick(unruly.index(), "files chunks") == {"files": 0, "chunks": 0}


def test_an_interpreter_that_cannot_start_is_one_error_and_no_file_is_blamed(library, home, docs):
    write(docs / "a.txt", "quagga")
    with pytest.raises(RecallError, match="worker_python"):
        Library(home, Settings(worker_python=str(docs / "none"))).index(docs)
    assert library.index()["indexed"] == 1


def test_idle_workers_end_and_new_ones_start(docs, monkeypatch):
    monkeypatch.setattr(pool, "IDLE_SECONDS", 1)
    workers = pool.Pool(pool.Interpreter(), size=1, background=True)
    job = messages.job_for(str(write(docs / "a.txt", "quagga")), Settings(), False)
    for _ in range(2):
        before = set(workers_of(psutil.Process()))
        assert workers.submit(job, lambda *question: False).result().content.characters == 6
        [worker] = set(workers_of(psutil.Process())) - before
        assert worker.nice() != psutil.Process().nice()
        eventually(lambda worker=worker: not worker.is_running())


@posix_only
def test_a_busy_worker_ends_when_its_parent_is_killed(unruly, docs, tmp_path):
    write(docs / "bad.txt", "hang")
    with indexing_elsewhere(tmp_path / "python", docs) as (parent, worker):
        parent.send_signal(signal.SIGKILL)
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


@posix_only
def test_a_worker_stays_in_the_session_where_its_priority_counts_but_out_of_ctrl_c(unruly, docs):
    before = set(workers_of(psutil.Process()))
    unruly.index(write(docs / "a.txt", "quagga"))
    [worker] = set(workers_of(psutil.Process())) - before
    assert os.getsid(worker.pid) == os.getsid(0) and os.getpgid(worker.pid) != os.getpgid(0)


def test_a_worker_gives_its_parent_the_time_to_stop_it_first():
    assert worker_script.STUCK_CPU_SECONDS * 0.95 > messages.SECONDS_PER_FILE
    longest = messages.SECONDS_PER_FILE * stopwatch.MAX_WALL_TIME_FACTOR
    assert longest < worker_script.STUCK_WALL_SECONDS * 0.95


@posix_only
@pytest.mark.parametrize(
    ("wall_seconds", "stuck", "status"),
    [(2, "ctypes.PyDLL(None).sleep(60)", 1), (60, "sum(range(10**12))", -27)],
    ids=["waiting", "spinning until SIGPROF"],
)
def test_a_worker_ends_itself_only_when_it_is_stuck_in_c(wall_seconds, stuck, status):
    code = (
        "import ctypes, runpy, sys, threading, time;"
        "watch = runpy.run_path(sys.argv[1])['exit_if_stuck'];"
        f"threading.Thread(target=watch, args=[2, 1, {wall_seconds}], daemon=True).start();"
        f"time.sleep(3); print('idle', flush=True); {stuck}; print('stuck')"
    )
    ended = subprocess.run(
        [sys.executable, "-c", code, worker_script.__file__], capture_output=True
    )
    assert (ended.returncode, ended.stdout) == (status, b"idle\n")


@pytest.mark.slow
def test_no_parser_is_loaded_in_the_calling_process(demo):
    code = (
        "import sys; from hermes_recall.recall import Library, Settings;"
        "library = Library(None, Settings(ocr=False));"
        "library.index(sys.argv[1]); library.open(sys.argv[1] + '/Office/lease.pdf');"
        "parsers = {'pypdfium2', 'pdfminer', 'docx', 'pptx', 'openpyxl', 'lxml', 'chardet'};"
        "print(parsers & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, demo], text=True) == "set()\n"
