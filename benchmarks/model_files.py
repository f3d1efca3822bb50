"""Asks a model through files, so that any model can answer a dream's requests."""

import itertools
from pathlib import Path

from hermes_recall.recall.memory.dream.draft import Model


class Waiting(Exception):
    """A request has no answer yet. The dream saves nothing, and the next run begins it again."""


def model_in_files(folder: Path, case: int, step: int) -> Model:
    """A model whose replies are read from files, which are named by case, step and call."""
    calls = itertools.count(1)

    def model(messages: list[dict[str, str]]) -> str:
        name = f"{case:02}-{step}-{next(calls)}"
        if (answer := folder / f"{name}.answer.txt").exists():
            return answer.read_text("utf-8")
        folder.mkdir(parents=True, exist_ok=True)
        text = "".join(f"===== {each['role']} =====\n{each['content']}\n" for each in messages)
        (request := folder / f"{name}.request.txt").write_text(text, "utf-8")
        raise Waiting(request)

    return model
