"""When a chat that never ends is dreamt of."""

import json
from types import SimpleNamespace

import pytest
from hermes_recall.recall.hermes import dream_timer
from newer_hermes import NewerHermes
from timers import cancel_timers, fire_timers, running


class Listener:
    """A model that remembers nothing, and notes what it was told and in which profile."""

    def __init__(self, host):
        self.host, self.heard, self.homes, self.is_down, host.llm = host, [], [], False, self

    def complete(self, messages, **_):
        turns = json.loads(messages[1]["content"])["turns"]
        self.heard += [turn["person_said"] for turn in turns]
        self.homes.append(self.host.home.get())
        if self.is_down:
            raise ConnectionError("no answer")
        return SimpleNamespace(text='{"pages": []}')


@pytest.fixture
def dreamt_at(keeper, clock):
    """Let time pass with nobody speaking. Gives the messages that were dreamt of meanwhile."""
    model = Listener(keeper)

    def wait_until(time, day=14):
        model.heard = []
        clock(f"2026-03-{day} {time}")
        fire_timers()
        return model.heard

    return wait_until


def test_an_idle_chat_is_dreamt_of_and_then_no_timer_runs(keeper, dreamt_at):
    keeper.turn("I keep bees.")
    assert [timer.daemon for timer in running("recall-timer")] == [True]
    assert dreamt_at("12:29") == []
    assert dreamt_at("12:30") == ["I keep bees."]
    assert dreamt_at("12:35") == [] and not running("recall-timer")
    keeper.turn("And goats.")
    assert dreamt_at("13:05") == ["And goats."]


def test_a_busy_chat_is_dreamt_of_by_turns_and_an_answer_stays_with_its_question(keeper, dreamt_at):
    said = [f"Fact {number}." for number in range(18)]
    for message in said:
        keeper.turn(message)
    keeper.turn("Book a table.", "At Luigi's or at Kato?")
    assert dreamt_at("12:05") == []
    keeper.turn("The second.")
    assert dreamt_at("12:10") == said
    assert dreamt_at("12:35") == ["Book a table.", "The second."]


def test_dream_turns_waits_for_no_interval(keeper, dreamt_at, monkeypatch):
    keeper.settings["dream_turns"] = 2
    keeper.turn("I keep bees.")
    monkeypatch.setattr(dream_timer, "AFTER_TURN_SECONDS", 0)
    keeper.turn("And goats.")
    for timer in running("recall-timer"):
        timer.join(None if timer.interval == 0 else 0)
    keeper.settle()
    assert keeper.llm.heard == ["I keep bees."]
    monkeypatch.setattr(dream_timer, "AFTER_TURN_SECONDS", 300)
    assert dreamt_at("12:01") == []
    keeper.turn("And hens.")
    assert dreamt_at("12:02") == []
    keeper.turn("And ducks.")
    assert dreamt_at("12:03") == ["And goats.", "And hens."]


def test_an_open_question_waits_for_its_answer_until_the_day_ends(keeper, dreamt_at):
    keeper.turn("I keep bees.")
    keeper.turn("Book a table.", "At Luigi's or at Kato?")
    assert dreamt_at("13:00") == ["I keep bees."]
    assert dreamt_at("01:59", day=15) == []
    assert dreamt_at("02:00", day=15) == ["Book a table."]


def test_an_agent_that_always_asks_holds_back_only_a_few_turns(keeper, dreamt_at):
    for number in range(7):
        keeper.turn(f"Fact {number}.", "Anything else?")
    assert dreamt_at("13:00") == ["Fact 0.", "Fact 1."]


def test_another_persons_new_chat_does_not_part_a_question_from_its_answer(keeper, dreamt_at):
    keeper.session |= {"HERMES_SESSION_PLATFORM": "telegram", "HERMES_SESSION_CHAT_TYPE": "dm"}
    for message, reply in [("I keep bees.", "Good."), ("Book a table.", "Where?")]:
        keeper.turn(message, reply, platform="telegram", sender="1")
    keeper.hooks["on_session_start"](session_id="other", platform="telegram")
    keeper.settle()
    assert keeper.llm.heard == ["I keep bees."]


def test_dreams_are_fifteen_minutes_apart_and_six_hours_after_a_failure(keeper, dreamt_at):
    keeper.turn("One.", session_id="a")
    assert dreamt_at("12:05") == []
    keeper.turn("Two.", session_id="b")
    assert dreamt_at("12:30") == ["One."]
    assert dreamt_at("12:44") == []
    keeper.llm.is_down = True
    assert dreamt_at("12:46") == ["Two."]
    keeper.llm.is_down = False
    assert dreamt_at("18:45") == []
    assert dreamt_at("18:47") == ["Two."]


@pytest.mark.parametrize("setting", ["memory", "auto_dream"])
def test_nothing_runs_once_it_is_switched_off(keeper, dreamt_at, setting):
    keeper.turn("I keep bees.")
    keeper.settings[setting] = False
    assert dreamt_at("15:00") == []
    keeper.turn("And goats.")
    assert not running("recall-timer")


def test_each_profile_dreams_in_its_own_context(keeper, dreamt_at, home):
    keeper.turn("At home.")
    token = keeper.home.set(work := home / "profiles/work")
    keeper.turn("At work.", session_id="w")
    keeper.home.reset(token)
    assert sorted(dreamt_at("13:00")) == ["At home.", "At work."]
    assert sorted(keeper.llm.homes) == [home, work]


def test_after_a_restart_the_first_turn_catches_up(keeper, clock, home, monkeypatch):
    keeper.turn("I keep bees.")
    keeper.turn("Book a table.", "Where?")
    cancel_timers()
    clock("2026-03-16 09:00")
    model = Listener(restarted := NewerHermes(home, monkeypatch, memory=True))
    restarted.before_turn("At Kato.", history=keeper.histories["s"])
    restarted.settle()
    assert model.heard == ["I keep bees."]
