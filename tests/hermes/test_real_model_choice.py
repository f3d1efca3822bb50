"""The model's choice of pages, and the standing page, in hermes-agent 0.19.0."""

import threading

import pytest
from choosing import Chooser
from helpers import write
from real_hermes import RealHermes, ScriptedModel

pytestmark = pytest.mark.hermes


def test_the_model_chooses_only_on_request_and_only_in_time(home, user, repository, vault):
    write(vault / "Home/Boiler.md", "<!-- glimpse -->\nTop up its pressure.\n<!-- /glimpse -->")
    write(vault / "Piano.md", "The piano warranty expires in May 2029.")
    write(home / "Standing instructions.md", "You are Otto.\n\nAnswer briefly.")
    chooser, ended = Chooser("pressure"), threading.Event()

    def late(messages):
        ended.wait()
        return chooser(messages)

    with ScriptedModel() as model:
        hermes, model.chooser = RealHermes(home, user, model), chooser
        hermes.install(repository)
        hermes.set(notes_path=str(vault))
        message, _ = hermes.turn("my flat feels freezing")
        assert "You are Otto.\n\nAnswer briefly." in message
        assert "Boiler" not in message and not chooser.prompts
        hermes.set(model_hint=True, model_hint_s=20)
        message, _ = hermes.turn("my flat feels freezing")
        assert "Boiler.md (line 1) [only a summary]: Top up its pressure." in message
        assert len(chooser.prompts) == 1
        hermes.set(model_hint_s=1)
        model.chooser = late
        message, _ = hermes.turn("when does my piano warranty expire?")
        ended.set()
        model.shutdown()
    assert "May 2029" in message and "Boiler" not in message
