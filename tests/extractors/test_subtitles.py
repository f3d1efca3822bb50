from hermes_recall.extractors import subtitles
from hermes_recall.extractors.model import Limits, Section


def sections(text):
    return subtitles.read(text.encode(), Limits()).sections


def srt(*cues):
    return "".join(
        f"{number}\r\n{time},000 --> {time},900\r\n{words}\r\n\r\n"
        for number, (time, words) in enumerate(cues, 1)
    )


def test_a_sentence_runs_on_across_cues_and_past_the_half_minute():
    text = srt(
        ("00:12:05", "<i>The rent</i>\r\nis"),
        ("00:12:20", "950"),
        ("00:12:40", "{\\an8}a month."),
        ("00:12:42", "Agreed"),
        ("01:00:00", "Goodbye."),
    )
    assert sections(text) == [
        Section("The rent is 950 a month.", "00:12:05"),
        Section("Agreed", "00:12:42"),
        Section("Goodbye.", "01:00:00"),
    ]


def test_cues_need_no_blank_line_between_them():
    text = srt(("00:00:01", "One"), ("00:00:02", "two")).replace("\r\n\r\n", "\r\n")
    assert sections(text) == [Section("One two", "00:00:01")]


def test_webvtt_keeps_speakers_and_drops_notes_and_cue_names():
    text = (
        "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v Chair>Q&amp;A</v>\n\n"
        "NOTE check this\n\nsecond\n00:03.000 --> 00:04.000\n<v Chair>is next.\n\n"
        "00:50.000 --> 00:51.000\n<v Chair>Anyone?\n<v Clerk>No.\n"
    )
    assert sections(text) == [
        Section("Chair: Q&A is next.", "00:00:01"),
        Section("Chair: Anyone? Clerk: No.", "00:00:50"),
    ]


def test_scrolling_captions_come_once():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\nwe are\n\n00:02.000 --> 00:03.000\nwe are\nlive\n"
    assert sections(text) == [Section("we are live", "00:00:01")]


def test_a_file_with_no_cues_is_read_as_text():
    assert sections("Just a note\n") == [Section("Just a note", unit="line")]
