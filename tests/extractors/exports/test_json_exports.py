import datetime
import json

import pytest
from container_files import read, zipped
from packed_files import seven_zipped, tarred

MORNING = int(datetime.datetime(2025, 3, 14, 9, 5).timestamp())
DAY = 86_400


def places(root, name="a.json"):
    data = root if isinstance(root, bytes) else json.dumps(root).encode()
    return {section.where: section.text for section in read(data, name).sections}


def slack(user, text, seconds=0, **more):
    return {
        "type": "message",
        "user": user,
        "ts": f"{MORNING + seconds}.000200",
        "text": text,
    } | more


def test_slack_names_mentions_links_threads_and_files():
    day = [
        slack("U1", "<@U2> see <#C1|hall> &amp; <https://pay.example/a|the bill>: ~450~ <!here>"),
        slack(
            "U2",
            "",
            60,
            user_profile={"real_name": "Bo Li"},
            thread_ts=f"{MORNING}.000200",
            files=[{"name": "plan.pdf", "title": "Floor plan", "url_private": "https://x.example"}],
        ),
        slack(
            None,
            "",
            120,
            username="Shop",
            attachments=[{"fields": [{"title": "Sum", "value": "9"}]}],
        ),
    ]
    assert places(day) == {
        "sent 2025-03-14": "2025-03-14 09:05 U1: @Bo Li see #hall & the bill "
        "<https://pay.example/a>: ~~450~~ @here\n"
        "2025-03-14 09:06 Bo Li (in the thread of 2025-03-14 09:05): (attached: plan.pdf)\n"
        "Floor plan\n2025-03-14 09:07 Shop: Sum: 9"
    }


def test_slack_marks_edits_and_quotations_and_leaves_out_a_refused_file():
    day = [
        slack("U1", "380", subtype="message_changed", original={"text": "450"}),
        slack("U1", "See", 60, attachments=[{"author_name": "Bo", "text": "I resign"}]),
        slack("U1", "", 120, files=[{"name": ".env", "preview": "DB=quagga"}]),
    ]
    document = read(json.dumps(day).encode(), "a.json", refuses=lambda name: name == ".env")
    assert document.sections[0].text == (
        "2025-03-14 09:05 U1 (editing an earlier message): 380\n"
        "2025-03-14 09:06 U1: See\n(quoting Bo) I resign\n"
        "2025-03-14 09:07 U1: (attached: .env)"
    )


@pytest.mark.parametrize(
    ("pack", "name", "listing"),
    [
        (zipped, "a.zip", "users.json"),
        (zipped, "a.zip", "org_users.json"),
        (tarred, "a.tar", "users.json"),
        (seven_zipped, "a.7z", "users.json"),
    ],
)
def test_a_slack_archive_takes_names_from_its_list_of_users(pack, name, listing):
    users = [
        {"id": "U1", "name": "ada", "profile": {"real_name": "Ada Reed"}},
        {"id": "U2", "name": "bo", "profile": {}},
    ]
    day = json.dumps([slack("U1", "Hi <@U2>")]).encode()
    found = places(pack({"hall/2025-03-14.json": day, listing: json.dumps(users).encode()}), name)
    assert found["attachment hall/2025-03-14.json, sent 2025-03-14"].endswith("Ada Reed: Hi @bo")


def telegram(name, *messages):
    stamped = {"id": 1, "type": "message", "date": "2025-03-14T09:05:00", "from": "Ada", "text": ""}
    return {"name": name, "type": "personal_chat", "messages": [stamped | m for m in messages]}


def test_telegram_entities_files_and_polls():
    text = [
        "It is ",
        {"type": "strikethrough", "text": "450"},
        " 38",
        {"type": "bold", "text": "0 "},
        {"type": "text_link", "text": "here", "href": "https://pay.example/a"},
    ]
    chat = telegram(
        "Hall",
        {"text": text, "forwarded_from": "Bo"},
        {"file": "(File not included.)", "file_name": "plan.pdf"},
        {"poll": {"question": "When?", "answers": [{"text": "Friday", "voters": 2}]}},
    )
    assert read(json.dumps(chat).encode(), "result.json").title == "Hall"
    assert places(chat)["sent 2025-03-14"].split("\n") == [
        "2025-03-14 09:05 Ada (forwarded from Bo): It is ~~450~~ 380 here <https://pay.example/a>",
        "2025-03-14 09:05 Ada: (attached: plan.pdf)",
        "2025-03-14 09:05 Ada: When?",
        "Friday (votes: 2)",
    ]


def test_telegram_with_an_unsupported_message_and_one_from_a_deleted_account():
    chat = telegram("Hall", {"text": "Hi", "forwarded_from": None}, {})
    chat["messages"].append({"id": 3, "type": "unsupported"})
    assert places(chat) == {
        "sent 2025-03-14": "2025-03-14 09:05 Ada (forwarded from Deleted Account): Hi"
    }


def test_a_telegram_account_has_each_chat_and_its_contacts():
    account = {
        "contacts": {"list": [{"first_name": "Zoë"}]},
        "chats": {"list": [telegram("Ada", {"text": "One"}), telegram("Empty")]},
        "left_chats": {"list": [telegram("Hall", {"text": "Two"})]},
    }
    found = places(account)
    assert 'first_name: "Zoë"' in found.pop("contacts")
    assert found == {
        "chat Ada, sent 2025-03-14": "2025-03-14 09:05 Ada: One",
        "chat Hall, sent 2025-03-14": "2025-03-14 09:05 Ada: Two",
    }


def as_facebook(root):
    return json.dumps(json.loads(json.dumps(root, ensure_ascii=False).encode().decode("latin-1")))


def test_messenger_is_repaired_and_put_in_order():
    messages = [
        {
            "sender_name": "Łucja",
            "timestamp_ms": (MORNING + DAY) * 1000,
            "photos": [{"uri": "a/b.jpg"}],
        },
        {"sender_name": "Bo", "timestamp_ms": (MORNING + 60) * 1000, "content": "Да 😀"},
        {"sender_name": "Łucja", "timestamp_ms": MORNING * 1000, "content": "W październiku?"},
    ]
    assert list(places(as_facebook({"messages": messages}).encode()).values()) == [
        "2025-03-14 09:05 Łucja: W październiku?\n2025-03-14 09:06 Bo: Да 😀",
        "2025-03-15 09:05 Łucja: (attached: b.jpg)",
    ]


def test_messengers_encrypted_chats_and_facebooks_posts():
    message = {"senderName": "Zoë", "timestamp": MORNING * 1000, "text": "Hi", "media": []}
    chat = {"threadName": "Zoë_1", "messages": [message]}
    assert places(chat) == {"sent 2025-03-14": "2025-03-14 09:05 Zoë: Hi"}
    post = {"timestamp": MORNING, "data": [{"post": "Très bien"}], "title": "Zoë wrote."}
    assert places(as_facebook([post]).encode()) == {
        "sent 2025-03-14": "2025-03-14 09:05 Zoë wrote.\nTrès bien"
    }


def test_a_keep_note_with_a_checklist_and_a_trashed_one():
    note = {
        "isTrashed": False,
        "title": "Shopping",
        "listContent": [{"text": "Milk", "isChecked": True}, {"text": "Crème", "isChecked": False}],
        "labels": [{"name": "Home"}, {"name": "Food"}],
        "createdTimestampUsec": MORNING * 10**6,
        "userEditedTimestampUsec": (MORNING + DAY) * 10**6,
    }
    assert places(note) == {
        "note, edited 2025-03-15": "Shopping\n☒ Milk\n☐ Crème\nLabels: Home, Food\n"
        "Created 2025-03-14, edited 2025-03-15"
    }
    trashed = {"isTrashed": True, "textContent": "Old", "userEditedTimestampUsec": MORNING * 10**6}
    assert places(trashed) == {
        "trashed note, edited 2025-03-14": "(This note is in the trash.)\nOld\nEdited 2025-03-14"
    }


def test_only_the_first_strings_of_a_share_are_looked_for_in_the_message():
    share = {"link": "https://a.example", "more": [*(f"s{n}" for n in range(20)), "See"]}
    message = {"sender_name": "Bo", "timestamp_ms": MORNING * 1000, "share": share}
    [text] = places({"messages": [message | {"content": "See https://a.example"}]}).values()
    assert text.split()[3:] == ["See", "https://a.example", *share["more"]]
