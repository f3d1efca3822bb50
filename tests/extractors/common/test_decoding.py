import random
import struct
import subprocess
import sys

import chardet
import pytest
from hermes_recall.extractors.common.decoding import decode, decode_markup
from hermes_recall.extractors.model import Unreadable


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Total 15,50 €", "cp1252"),
        ("Größe", "cp1252"),
        ("Rent £950", "cp1252"),
        ("It’s the tenant’s “deposit” – paid", "cp1252"),
        ("Reçu payé à Noël, très bien", "mac-roman"),
        ("Płatność za usługę została zaksięgowana w środę", "iso8859-2"),
        ("Счёт на оплату аренды", "cp1251"),
        ("請求書を送付します", "cp932"),
        ("这是三月份的发票，请查收", "gbk"),
        ("Zoë lives in Köln", "utf-8-sig"),
        ("Zoë lives in Köln", "utf-16"),
        ("Zoë lives in Köln", "utf-16-le"),
        ("Zoë lives in Köln", "utf-32"),
        ("BMW service is due", "ascii"),
        ('<meta charset="iso-8859-1">It’s 5 €', "cp1252"),
    ],
)
def test_short_texts_come_back_as_written(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
def test_the_first_accent_may_come_late(encoding):
    text = "Nothing to report today.\n" * 10_000 + "La crème brûlée était très bonne à Noël"
    assert decode(text.encode(encoding))[-60:] == text[-60:]


def test_only_line_feeds_end_lines():
    assert decode("a\r\nb\rc\fd\u2028e\n".encode()) == "a\nb\nc d e\n"


def test_a_coloured_log_is_text():
    assert decode(b"\x1b[32mINFO\x1b[0m started\r\n\x1a") == "INFO started\n"


def test_binary_data_is_not_text():
    with pytest.raises(Unreadable) as caught:
        decode(b"BM" + bytes(range(256)) * 4)
    assert caught.value.reason == "unknown_type"


@pytest.mark.parametrize(
    "data",
    [
        b"".join(struct.pack("<I8sH", n, b"pumpwest", 40 + n) for n in range(50)),
        b"".join(struct.pack("<f", n * 1.3) for n in range(200)),
        struct.pack("<200H", *random.Random(1).sample(range(6000), 200)),
        struct.pack("<200I", *random.Random(1).sample(range(30_000), 200)),
    ],
    ids=["records", "floats", "shorts", "integers"],
)
def test_numbers_are_not_taken_for_chinese(data):
    with pytest.raises(Unreadable):
        decode(data)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    "text",
    [
        "这是三月份的发票，请查收。\n一共 120 元\n",
        "請求書 No. 12 を送付します\n",
        "می\u200cروم به خانه 🙂\n",
    ],
)
def test_wide_text_needs_no_byte_order_mark(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "declaration", ['<meta charset="{}">', '<?xml version="1.0" encoding="{}"?>']
)
@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("iso-8859-4", "Sąskaita už šildymą"),
        ("iso-8859-5", "Счёт"),
        ("iso-8859-6", "فاتورة"),
        ("iso-8859-7", "Άλλο"),
        ("iso-8859-9", "Ödeme yapıldı"),
        ("iso-8859-13", "Rēķins"),
        ("iso-8859-15", "15 €"),
        ("iso-8859-16", "Chitanță"),
        ("ibm866", "Счёт"),
    ],
)
def test_markup_is_read_in_the_encoding_that_it_declares(declaration, label, text):
    page = declaration.format(label) + text
    assert decode_markup(page.encode(label)) == page


def test_chardet_still_has_the_private_constant_that_we_set():
    # In this process our own assignment would have created it.
    code = "from chardet.pipeline.language import _LANG_SCORE_MAX_BYTES as n; print(n)"
    assert int(subprocess.check_output([sys.executable, "-c", code])) > 0


def test_chardet_spends_no_time_on_the_language():
    assert chardet.detect(b"The rent is due on the first day of each month.")["language"] is None
