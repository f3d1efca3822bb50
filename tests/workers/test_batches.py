"""Small files are extracted in batches, and must fare just as they would alone."""

import hashlib
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from helpers import eventually, names, pick, posix_only, write
from hermes_recall.recall import Settings
from hermes_recall.recall.indexing import ingest
from hermes_recall.recall.support.deadline import Deadline
from hermes_recall.recall.workers import batching, messages, pipeline, supervisor
from hermes_recall.recall.workers.interpreter import Interpreter
from hermes_recall.recall.workers.pool import Pool


@pytest.fixture
def batches(monkeypatch):
    """The names of the files that a worker was given, for each time."""
    given, run = [], supervisor.Worker.run

    def recording(worker, tasks):
        given.append([task.job.name for task in tasks])
        return run(worker, tasks)

    monkeypatch.setattr(supervisor.Worker, "run", recording)
    return given


@pytest.fixture
def submit(unruly, tmp_path, batches):
    """Gives files to one worker, which is held up until all of them are waiting."""
    pool = Pool(Interpreter(str(tmp_path / "python")), size=1, background=False)

    def submit(paths, answer=lambda path: lambda *question: False):
        pool.submit(job_for(write(tmp_path / "gate.txt", str(tmp_path / "open"))), answer(None))
        eventually(lambda: batches)
        batches.clear()
        futures = [
            pool.submit(job_for(path), answer(path), path.stat().st_size, Deadline(600))
            for path in paths
        ]
        write(tmp_path / "open")
        return futures

    return submit


def job_for(path):
    return messages.job_for(str(path), Settings(), False)


def notes(folder, count):
    return [write(folder / f"{number}.txt", f"quagga {number}") for number in range(count)]


def test_a_file_gives_the_same_in_a_batch_as_alone(demo, docs):
    odd = [write(docs / "empty.txt"), write(docs / "broken.docx", "PK\3\4"), docs / "gone.txt"]
    jobs = [job_for(path) for path in [*odd, *demo.rglob("*.*")]]
    together = []
    while remaining := jobs[len(together) :]:
        together += pipeline.process_batch(remaining, lambda *question: False)
    assert together == [pipeline.process_batch([job], lambda *question: False)[0] for job in jobs]
    assert sum(bool(each.content and each.content.terms) for each in together) > 3


def taken(sizes, seconds=600, workers=1):
    """The files' numbers, as a queue hands them out."""
    waiting = batching.TaskQueue(workers)
    for number, size in enumerate(sizes):
        waiting.add(
            batching.Task(Future(), job_for(f"{number}.txt"), print, size, Deadline(seconds))
        )
    return [[int(t.job.name[:-4]) for t in batch] for batch in iter(lambda: waiting.take(0), [])]


def test_batches_shrink_as_the_work_runs_out():
    batches = taken([10] * 200)
    sizes = [len(batch) for batch in batches]
    assert [number for batch in batches for number in batch] == list(range(200))
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > 10 and sizes[-1] == 1
    assert 1 < len(taken([10] * 200, workers=4)[0]) < 200 / 4


def test_a_large_file_is_never_batched_and_keeps_its_turn():
    first, second, third, *_ = taken([10, 10**6, 10, 10**6] + [10] * 6)
    assert len(first) > 1 and (second, third) == ([1], [3])


def test_a_batch_has_fewer_files_if_they_are_larger():
    assert 1 < len(taken([250_000] * 40)[0]) < len(taken([10] * 40)[0])


def test_files_that_were_cancelled_join_no_batch():
    waiting = batching.TaskQueue(1)
    tasks = [batching.Task(Future(), job_for("a.txt"), print, 10, Deadline(600)) for _ in range(6)]
    for task in tasks:
        waiting.add(task)
    tasks[1].future.cancel()
    batch = waiting.take(0)
    assert len(batch) > 1 and tasks[1] not in batch


def test_near_a_deadline_each_file_is_extracted_alone():
    assert taken([10] * 10, seconds=15) == [[number] for number in range(10)]


@posix_only
def test_each_question_goes_to_its_own_file(submit, batches, docs):
    paths = notes(docs, 12)

    def answer(path):
        is_known = path is not None and path.stem in ("1", "4")
        return lambda _, digest: (
            is_known and hashlib.sha256(path.read_bytes()).digest()[:20] == digest
        )

    known = [future.result().content is None for future in submit(paths, answer=answer)]
    assert known == [path.stem in ("1", "4") for path in paths] and len(batches[0]) > 4


@posix_only
def test_a_slow_file_ends_its_batch_and_the_rest_keep_their_turn(submit, batches, docs):
    paths = notes(docs, 20)
    write(paths[0], "slow")
    assert all(future.result().content.terms for future in submit(paths))
    assert len(batches[0]) > 2 and batches[1][:2] == ["1.txt", "2.txt"]


@posix_only
def test_all_but_the_first_of_a_batch_can_be_cancelled(submit, batches, docs, tmp_path):
    paths = notes(docs, 10)
    write(paths[0], str(tmp_path / "later"))
    futures = submit(paths)
    eventually(lambda: batches)
    assert [future.cancel() for future in futures[:9]] == [False] + [True] * 8
    write(tmp_path / "later")
    assert futures[0].result().content and futures[9].result().content
    assert len(batches[0]) > 1 and batches[1:] == [["9.txt"]]


@pytest.fixture
def crowd(docs, monkeypatch):
    """Eighty files, and the place for one among them that will be in the middle of a batch."""
    for number in range(80):
        write(docs / f"{number}.txt", f"quagga {number}", age_days=1 + number)
    submitted, add, take = [], batching.TaskQueue.add, batching.TaskQueue.take

    def take_once_all_are_queued(queue, seconds):
        eventually(lambda: len(submitted) > 80)
        return take(queue, seconds)

    monkeypatch.setattr(batching.TaskQueue, "add", lambda *given: submitted.append(add(*given)))
    monkeypatch.setattr(batching.TaskQueue, "take", take_once_all_are_queued)
    return lambda text: write(docs / "odd.txt", text, age_days=3.5)


@posix_only
def test_a_parser_that_fails_in_a_batch_costs_one_file(unruly, batches, crowd, docs, fault):
    text, reason = fault
    bad = crowd(text)
    assert pick(unruly.index(docs, budget_s=120), "indexed errors partial") == {
        "indexed": 80, "errors": 1, "partial": False,
    }  # fmt: skip
    assert unruly.stats()["failed"] == {reason: {"count": 1, "samples": [str(bad)]}}
    tries = [len(batch) for batch in batches if "odd.txt" in batch]
    assert tries[0] > 1 and tries[-1] == 1


@posix_only
def test_other_files_are_saved_while_a_batch_is_held_up(unruly, crowd, docs, tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "BATCH_TIMEOUT_SECONDS", 600)
    monkeypatch.setattr(ingest, "SECONDS_PER_TRANSACTION", 0.1)
    crowd(str(tmp_path / "okapi"))
    with ThreadPoolExecutor() as threads:
        run = threads.submit(unruly.index, docs, budget_s=120)
        try:
            assert eventually(lambda: unruly.stats()["chunks"] >= 60)
        finally:
            write(tmp_path / "okapi")
    assert run.result()["indexed"] == 81


@posix_only
def test_a_file_in_a_batch_that_outlasts_the_budget_is_finished_in_the_background(
    unruly, batches, crowd, docs, tmp_path, monkeypatch
):
    monkeypatch.setattr(supervisor, "BATCH_TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(Deadline, "left", lambda _: 0 if ["odd.txt"] in batches else 120)
    crowd(str(tmp_path / "okapi"))
    assert unruly.index(docs)["partial"]
    write(tmp_path / "okapi")
    assert eventually(lambda: names(unruly, "okapi")) == ["odd.txt"]
    assert [len(batch) > 1 for batch in batches if "odd.txt" in batch][-2:] == [True, False]
