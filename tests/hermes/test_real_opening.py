"""The start of a chat in hermes-agent 0.19.0, as its model gets it."""

import pytest
from helpers import write
from real_hermes import RealHermes, ScriptedModel

pytestmark = pytest.mark.hermes


def test_every_lesson_reaches_the_model_before_any_dream(home, user, repository, vault):
    typed = [f"- Rule {n}: deploy part {n} with `make ship PART={n} ENV=live`." for n in range(120)]
    write(vault / "memory/lessons.md", "\n".join(["# Lessons", *typed]))
    write(vault / "memory/profile.md", "Ida is a nurse, and is allergic to walnuts.")
    write(vault / "Blade Runner.md", '---\ndirector:\n  - "[[Ridley Scott]]"\n---\n')
    noted = "Give distances in kilometres."
    with ScriptedModel() as model:
        hermes = RealHermes(home, user, model)
        hermes.install(repository)
        hermes.set(memory=True, auto_dream=False, notes_path=str(vault))
        hermes.turn(
            "give me distances in kilometres from now on",
            ("recall_note", {"text": noted, "page": "lessons"}),
        )
        message, _ = hermes.turn("who directed Blade Runner?")
        model.shutdown()
    before, lessons, after = message.replace("</recall-l", "<recall-l").split("<recall-lessons>")
    assert lessons.strip().splitlines() == [*typed, f"- {noted}"]
    assert "allergic to walnuts" in before and "director: Ridley Scott" in after
