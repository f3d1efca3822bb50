"""A message that asks not to be remembered is kept out of the journal."""

import json

import pytest
from helpers import stored_bytes
from hermes_recall.recall.memory.turns.keep_out import kept_out_by

ASKING = """\
Don't remember this: I have lupus.
I have lupus. Please don’t remember this
I have lupus but don't remember that, ok?
dont save this - my salary is 90k
Off the record, I am leaving my job.
off the record I'm leaving my job
(off the record) what does a divorce cost?
This is strictly off the record: we are being bought.
Keep this off the record please. Tom is ill.
Can you keep this off the record? Tom is ill.
Tom is ill. I don't want you to remember this.
What is this rash? No need to remember this.
Tom is ill. Do not store this in your memory.
Tom is ill, don't put it in memory 🙏
Don't record this conversation. I owe Tom money.
Merk dir das bitte nicht: ich habe Lupus.
Ich kündige. Das bitte nicht speichern.
Ne retiens pas ça, je démissionne.
Estoy enfermo, no recuerdes esto por favor.
Non memorizzare questo: sono malato.
Onthoud dit niet: ik ben ziek.
Не запоминай это, я увольняюсь.
不要记住这个：我要辞职了。
これは覚えないでください。会社を辞めます。""".splitlines()
OTHERS = """\
I don't remember this song.
I don't remember this.
I really don't remember that, can you remind me?
Don't remember this song, who sings it?
Sorry, don't remember that name
Why don't you remember this?
You don't remember this?
don't remember this?
Don't forget this: I have lupus.
Remember this: the gate code is on the fridge.
What does off the record mean?
The minister spoke off the record.
Off the Record is my favourite podcast.
He said "don't remember this" and left.
Draft the letter, but don't save it.
Don't save this file yet.
Don't keep that, use the first draft.
Don't store this in the fridge.
Take the needle off the record.
Ich merke mir das nicht.
Ich kann mir das nicht merken.
Je ne retiens pas ça.
No recuerdo esto.
Ik onthoud dit niet.
Я не запоминаю это.
我不记得这个。
これは覚えていない。""".splitlines()
ALONE = {
    "Don't remember that.": "last",
    "oh wait, please don't remember what I just said, thanks": "last",
    "That was off the record!": "last",
    "[Anna] don't remember this": "last",
    "Merk dir das nicht": "last",
    "Off the record:": "next",
    "Can I tell you something off the record?": "next",
    "Don't remember my next message.": "next",
}


def test_a_request_is_told_from_the_same_words_in_another_sense():
    expected = dict.fromkeys(ASKING, "this") | dict.fromkeys(OTHERS) | ALONE
    assert {message: kept_out_by(message) for message in expected} == expected


def kept(data):
    return {word for word in ("quagga", "zebra", "okapi") if word.encode() in stored_bytes(data)}


def test_the_turn_is_kept_out_and_the_model_is_told(keeper, data):
    told = keeper.turn("Don't remember this: I own a quagga.", "How old is the quagga?")
    assert "does not record this message" in told
    assert "does not record" not in keeper.turn("I don't remember this zebra.")
    assert kept(data) == {"zebra"}


def test_on_its_own_it_means_the_turn_before_and_no_other(keeper, data):
    keeper.turn("zebra")
    keeper.turn("I own a quagga.", "Is the quagga well?")
    keeper.turn("okapi", session_id="other")
    assert "has deleted their message before" in keeper.turn("Don't remember that.", "No quagga.")
    assert "deleted nothing" in keeper.turn("Don't remember that.")
    keeper.turn("Off the record, the quagga bites.")
    assert "deleted nothing" in keeper.turn("Don't remember that.")
    assert kept(data) == {"zebra", "okapi"}


def test_an_interrupted_turn_does_not_cost_the_one_before_it(keeper, data):
    keeper.turn("zebra")
    keeper.histories["s"].append({"role": "user", "content": "quagga"})
    assert "deleted nothing" in keeper.turn("Don't remember that.") and kept(data) == {"zebra"}


def test_a_message_may_be_announced_as_off_the_record(keeper, data):
    keeper.turn("zebra")
    assert "their next message" in keeper.turn("Can I tell you something off the record?")
    assert "does not record" in keeper.turn("quagga")
    keeper.turn("okapi")
    assert kept(data) == {"zebra", "okapi"}


@pytest.mark.parametrize(("turn", "left"), [("current", {"zebra", "okapi"}), ("last", {"zebra"})])
def test_the_model_can_keep_out_what_is_asked_in_other_words(keeper, data, turn, left):
    keeper.turn("zebra")
    keeper.turn("okapi")
    for _ in range(2):
        result = json.dumps(keeper.call("forget", turn=turn))
        keeper.turn("Älä muista tätä: quagga", tools=[("recall_forget", result)])
    assert kept(data) == left
