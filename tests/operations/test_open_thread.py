"""Opening a message names the others in its thread."""

import json

from container_files import mbox
from helpers import write
from hermes_recall.recall import Library, Settings
from messages import ANNA, BEN, CARA, message

ASKED = message(ANNA, BEN, "Roof", "How much?", day=1, Message_ID="<1@x>")
ANSWERED = message(BEN, ANNA, "Re: Roof", "4,200.", day=2, Message_ID="<2@x>", In_Reply_To="<1@x>")
AGREED = message(CARA, BEN, "Fine", "Go on.", day=3, Message_ID="<3@x>", In_Reply_To="<2@x>")
OTHER = message(ANNA, BEN, "Roof", "Another roof.", day=4, Message_ID="<4@x>")
FILES = {"c.eml": ASKED, "hidden/b.eml": ANSWERED, "a.eml": AGREED, "other.eml": OTHER}


def test_the_thread_is_named_in_order_and_each_message_once(indexed, docs):
    library = indexed(FILES | {"copy.eml": b"X-Folder: Sent\n" + ASKED})
    assert library.open(docs / "c.eml")["thread"] == [
        {"path": str(docs / "hidden/b.eml"), "sender": BEN, "date": "2025-03-02"},
        {"path": str(docs / "a.eml"), "sender": CARA, "date": "2025-03-03"},
    ]
    assert [each["sender"] for each in library.open(docs / "a.eml")["thread"]] == [ANNA, BEN]
    assert "thread" not in library.open(docs / "other.eml")


def test_a_thread_spans_mailboxes(indexed, docs):
    library = indexed({"Inbox.mbox": mbox(OTHER, ASKED, AGREED), "Sent.mbox": mbox(ANSWERED)})
    thread = library.open(docs / "Inbox.mbox", where="message 2")["thread"]
    assert [(each["path"], each["where"]) for each in thread] == [
        (str(docs / "Sent.mbox"), "message 1"),
        (str(docs / "Inbox.mbox"), "message 3"),
    ]


def test_a_message_that_is_not_indexed_has_its_thread(indexed, user):
    library = indexed({"asked.eml": ASKED})
    opened = library.open(write(user / "Elsewhere/answer.eml", ANSWERED))
    assert [each["sender"] for each in opened["thread"]] == [ANNA]


def test_a_message_that_may_not_be_seen_is_not_named_and_connects_nothing(indexed, home, docs):
    indexed(FILES)
    assert "thread" not in Library(home, Settings(excludes=("hidden",))).open(docs / "c.eml")


def test_a_long_thread_is_cut_and_counted(indexed, docs):
    replies = [
        message(BEN, ANNA, "Re: Roof", f"Yes {n}.", Message_ID=f"<r{n}@x>", References="<1@x>")
        for n in range(60)
    ]
    opened = indexed({"a.eml": ASKED, "Inbox.mbox": mbox(*replies)}).open(docs / "a.eml")
    assert len(json.dumps(opened["thread"])) <= 3000
    assert f"{60 - len(opened['thread'])} later messages" in opened["note"]
