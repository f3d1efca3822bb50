"""A model that chooses among glimpses by words that the test gives it."""

import re
from types import SimpleNamespace


class Chooser:
    """Stands in for `ctx.llm`, and picks each line of the list that has one of `words`."""

    def __init__(self, *words):
        self.words, self.prompts = words, []

    def __call__(self, messages):
        self.prompts.append(messages[-1]["content"])
        lines = re.findall(r"(?m)^(\d+)\. (.*)", self.prompts[-1])
        return str([int(n) for n, line in lines if any(word in line for word in self.words)])

    def complete(self, messages, **options):
        return SimpleNamespace(text=self(messages))
