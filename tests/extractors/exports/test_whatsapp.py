import pytest
from container_files import read


def days(text, name="WhatsApp Chat with Ada.txt"):
    return {section.where: section.text for section in read(text.encode(), name).sections}


@pytest.mark.parametrize(
    "header",
    [
        "14/03/2025, 21:05 - ",
        "3/14/25, 9:05\u202fPM - ",
        "14/03/25, 9:05 pm - ",
        "14/3/25 9:05 p.\u00a0m. - ",
        "14.03.25, 21:05 - ",
        "14.03.25, 9:05 abends - ",
        "14-03-2025 21:05 - ",
        "2025-03-14 21:05 - ",
        "2025-03-14, 9:05 p.m. - ",
        "14.3.2025 klo 21.05 - ",
        "2025. 03. 14. 21:05 - ",
        "2025/3/14 晚上9:05 - ",
        "2025. 3. 14. 오후 9:05 - ",
        "\u200f١٤\u200f/٣\u200f/٢٠٢٥، ٩:٠٥ م - ",
        "14/3/68 21:05 - ",
        "21:05 14/3/25 - ",
        "[21:05, 14/03/2025] ",
        "14/03/2025,\xa021:05\xa0-\xa0",
        "[14/03/2025, 21:05:33] ",
        "\u200e[3/14/25, 9:05:33\u202fPM] ",
        "\ufeff[14.03.25, 21:05:33] ",
        "[14.3.2025, 21.05.33] ",
        "[2025/03/14 21:05:33] ",
    ],
)
def test_each_regions_date_and_clock(header):
    assert days(f"{header}Ada: Hello\r\n") == {"sent 2025-03-14": "2025-03-14 21:05 Ada: Hello"}


def test_messages_keep_their_lines_and_notices_have_no_speaker():
    chat = (
        "3/4/25, 12:01 AM - Ada created group “Hall”\n"
        "3/4/25, 12:30 PM - \u202a+44 7700 900123\u202c: It is ~450~ 380\n\nAddress: 1 High St\n"
        "99/99/25, 1:00 PM - not a message\n3/9/25 10:00 - Dentist\n"
        "3/13/25, 1:00 PM - Ada: \u200e<attached: bill.pdf>\n"
    )
    assert days(chat, "_chat.txt") == {
        "sent 2025-03-04": "2025-03-04 00:01 Ada created group “Hall”\n"
        "2025-03-04 12:30 +44 7700 900123: It is ~~450~~ 380\n\nAddress: 1 High St\n"
        "99/99/25, 1:00 PM - not a message\n3/9/25 10:00 - Dentist",
        "sent 2025-03-13": "2025-03-13 13:00 Ada: <attached: bill.pdf>",
    }


@pytest.mark.parametrize(
    ("dates", "places"),
    [
        (["05/03/2025", "02/04/2025"], ["2025-03-05", "2025-04-02"]),
        (["03/05/2025", "04/02/2025"], ["2025-03-05", "2025-04-02"]),
        (["25/03/14", "25/03/15", "25/04/01"], ["2025-03-14", "2025-03-15", "2025-04-01"]),
        (["20/11/24", "20/12/25"], ["2024-11-20 or 2020-11-24", "2025-12-20 or 2020-12-25"]),
        (["04.03.25"], ["2025-03-04"]),
        (["04/03/2025"], ["2025-03-04 or 2025-04-03"]),
        (["3/4/25"], ["2025-03-04 or 2025-04-03"]),
        (["3/3/25", "4/3/25"], ["2025-03-03", "2025-03-04 or 2025-04-03"]),
    ],
)
def test_the_order_is_settled_by_the_whole_chat_or_both_days_are_given(dates, places):
    chat = "".join(f"{date}, 10:00 - Ada: Hello\n" for date in dates)
    assert list(days(chat)) == [f"sent {place}" for place in places]


@pytest.mark.parametrize(
    "text",
    [
        "[2025-03-14 21:05:33] production.ERROR: No such table",
        "2025-03-14 21:05:33 - INFO: started",
        "14/03/2025 21:05 - Walked the dog\n15/03/2025 08:00 - Rain",
        "[2025-03-14 21:05:33] Connecting to host: a",
        "2025-03-14 21:05:33 - shop - Loaded: 3",
        "14 things to do\n14/03/2025, 21:05 - Ada: Hello",
    ],
)
def test_logs_and_diaries_stay_plain_text(text):
    assert days(text, "run.txt") == {"": text}


def test_messages_pasted_into_a_message_stay_in_it():
    chat = "[14/03/2025, 21:05:00] Ada: Look\n[13/03/2025, 10:00] Bo: I owe you 50"
    assert days(chat) == {
        "sent 2025-03-14": "2025-03-14 21:05 Ada: Look\n[13/03/2025, 10:00] Bo: I owe you 50"
    }


def test_a_renamed_chat_with_times_like_a_logs_is_known_by_its_direction_marks():
    chat = "[2025-03-14 21:05:33] Ada: \u200ebild utesluten"
    assert list(days(chat, "Ada.txt")) == ["sent 2025-03-14"]
