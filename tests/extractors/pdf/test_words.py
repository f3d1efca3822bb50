import json
import math
import shutil
import unicodedata

import pypdfium2
import pytest
from hermes_recall.extractors.layout.direction import is_right_to_left, joined
from hermes_recall.extractors.model import Limits
from hermes_recall.extractors.pdf import reader
from hermes_recall.extractors.pdf.text.words import page_words
from simple_pdf import assemble, page_objects, stream

ZWNJ = "\u200c"


def pdf(content, letters=None, page=b"", font=None):
    """One page in 10-point type from (100, 700). `letters` is what A, B, C and so on stand for."""
    objects = page_objects([b"BT /F1 10 Tf 100 700 Td %b ET" % content])
    objects[2] = font or objects[2]
    objects[3] = objects[3].replace(b"/Contents", page + b" /Contents")
    if letters:
        pairs = [
            f"<{65 + n:x}> <{each.encode('utf-16-be').hex()}>" for n, each in enumerate(letters)
        ]
        table = f"begincmap {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap"
        objects[2] = objects[2].removesuffix(b">>") + b"/ToUnicode 6 0 R >>"
        objects.append(stream(table.encode()))
    return assemble(objects)


def words(data):
    page = pypdfium2.PdfDocument(data)[0]
    return page_words(page, page.get_textpage())[1]


def spelled(data):
    return [word.text for word in words(data)]


def text(data):
    return "\n".join(section.text for section in reader.read(data, Limits()).sections)


def span(meaning, commands):
    digits = meaning.encode("utf-16-be").hex().encode()
    return b"/Span << /ActualText <feff%b> >> BDC %b EMC " % (digits, commands)


def test_arabic_drawn_glyph_by_glyph_in_spans_is_in_reading_order():
    standing = ["م", "لا", "س", " ", "د", "ق", "ع"]
    glyphs = (b"( ) Tj " if each == " " else span(each, b"(n) Tj") for each in standing)
    assert text(pdf(b"".join(glyphs))) == "عقد سلام"


def test_a_joiner_that_draws_nothing_is_kept():
    parts = [span(each, b"(n) Tj") for each in "دوشیم"]
    parts.insert(3, span(ZWNJ, b"[( ) 278] TJ"))
    assert text(pdf(b"".join(parts))) == f"می{ZWNJ}شود"


def test_a_vowel_mark_follows_the_letter_that_it_stands_under():
    assert text(pdf(b"[(AB) 667 (C) 55 (D)] TJ", "םל\u05b8ש")) == "של\u05b8ם"


def test_numbers_and_latin_keep_their_order_within_hebrew():
    assert text(pdf(b"(.4,500 AB my bank 10-C BA) Tj", "לשה")) == "לש ה-10 my bank של 4,500."


@pytest.mark.parametrize(
    ("standing", "read"),
    [
        (["سنوياً", "%15", "بنسبة"], "بنسبة 15% سنوياً"),
        (["של", "(Google", "Drive)", "חשבון"], "חשבון (Google Drive) של"),
        (["שלב", "300", "200", "עלות"], "עלות 200 300 שלב"),
        (["He", "said", "עולם", ",שלום", "and", "left"], "He said שלום עולם, and left"),
        (["租", "赁", "合同。", "押金"], "租赁合同。押金"),
        (["姓名", "张三"], "姓名 张三"),
        (["임대", "및", "보증금"], "임대 및 보증금"),
    ],
)
def test_a_lines_words_are_joined_in_reading_order(standing, read):
    assert joined(standing) == read


def test_a_texts_direction_is_that_of_most_of_its_words():
    assert is_right_to_left("חשבון של Google 2025")
    assert not is_right_to_left("The word שלום means peace")
    assert not is_right_to_left("4,500")


def test_an_indic_word_is_not_cut_after_a_cluster_of_several_glyphs():
    clusters = (span(each, b"(l) Tj 2.3 0 Td (m) Tj 8.3 0 Td") for each in ["कि", "रा", "या"])
    assert text(pdf(b"".join(clusters))) == "किराया"


def test_an_indic_vowel_that_is_drawn_first_is_read_after_its_consonant():
    assert text(pdf(b"(ABC ADEB) Tj", "िबलस्")) == "बिल स्बि"


def test_a_thai_cluster_comes_once_though_its_mark_leans_over_the_next():
    cluster = span("ช่", b"(n) Tj 7 0 Td (') Tj")
    assert text(pdf(b"(A) Tj 6.7 0 Td %b -1.5 0 Td (B) Tj" % cluster, "เา")) == "เช่า"


def test_chinese_gets_no_spaces_for_its_gaps():
    content = b"[(A) -400 (B) -250 (2025) -250 (C)] TJ"
    assert text(pdf(content, ["𠮷", "于", "年"])) == "𠮷于2025年"


def test_japanese_written_downwards_is_read_from_the_right():
    content = b"10 TL (A)' (B)' (C)' (D)' -18 40 Td (E)' (F)' (G)' (H)'"
    assert text(pdf(content, "賃貸契約家族毎月")) == "賃貸契約\n家族毎月"


@pytest.mark.parametrize("tracking", [130, 180, 300, 600])
def test_a_spaced_out_heading_is_read_as_words(tracking):
    spaced = [(b" -%d " % tracking).join(b"(%c)" % c for c in w) for w in (b"BOARDING", b"PASS")]
    content = b"[%b -%d %b] TJ" % (spaced[0], 2 * tracking + 280, spaced[1])
    assert spelled(pdf(content)) == ["BOARDING", "PASS"]


def test_a_heading_typed_with_spaces_is_read_as_words():
    assert spelled(pdf(b"(N E T   W O R T H) Tj")) == ["NET", "WORTH"]


@pytest.mark.parametrize("row", ["1 2 3 4 5", "Y N Y Y N", "a b c d e", "M T W T F S S"])
def test_single_figures_and_letters_stay_apart(row):
    assert spelled(pdf(b"(%b) Tj" % row.encode())) == row.split()


def test_accents_that_are_drawn_apart_join_their_letters():
    assert text(pdf(rb"[(pr) -110 (\264) 444 (elev) -110 (\264) 444 (e l\264an)] TJ")) == (
        "prélevé l´an"
    )


def test_a_ligature_that_the_font_does_not_name_is_told_from_its_word():
    data = pdf(b"(it is diAcult to conArm the eAect of a xAz on them) Tj", ["\0"])
    assert text(data) == "it is difficult to confirm the effect of a x\ufffdz on them"


def test_a_shadow_comes_once():
    line = b"(Hall ) Tj (bill ) Tj (for ) Tj (all ) Tj (of ) Tj (us ) Tj (1100) Tj "
    assert text(pdf(line + b"1 -1 Td " + line)) == "Hall bill for all of us 1100"


def test_cells_that_only_character_spacing_parts_are_words_with_true_boxes():
    found = words(pdf(b"(1,20) Tj 30 Tc (57) Tj 0 Tc [3000 (50)] TJ"))
    assert [(word.text, round(word.left)) for word in found] == [("1,205", 100), ("750", 155)]


def test_a_word_that_is_drawn_in_pieces_out_of_order_is_whole():
    content = b"(land) Tj 0 -40 Td (Other) Tj 18.9 40 Td (lord) Tj"
    assert spelled(pdf(content)) == ["landlord", "Other"]


@pytest.mark.parametrize(
    ("before", "raised", "after", "read"),
    [
        (b"12,345", b"1", b"", "12,345^1"),
        (b"12,345", b"1", b".", "12,345^1."),
        (b"income", b"2", b"", "income^2"),
        (b"21", b"st", b"", "21st"),
        (b"m", b"2", b"", "m2"),
        (b"1", b"2", b"/3", "1 2/3"),
    ],
)
def test_a_raised_mark_does_not_change_a_figure_or_a_word(before, raised, after, read):
    content = b"(%b) Tj /F1 7 Tf 4 Ts (%b) Tj /F1 10 Tf 0 Ts (%b) Tj" % (before, raised, after)
    assert text(pdf(content)) == read


def test_size_and_weight_are_those_that_a_reader_sees():
    content = b"/F1 1 Tf 14 0 4 14 100 700 Tm (Slanted ) Tj 2 Tr (Stroked) Tj"
    assert [(w.size, w.is_bold) for w in words(pdf(content))] == [(14, False), (14, True)]
    bold = b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>"
    assert words(pdf(b"(Bold) Tj", font=bold))[0].is_bold


def test_a_font_with_units_of_its_own_is_measured():
    objects = page_objects([b"BT /F1 0.12 Tf 100 700 Td [(aaa) -40000 (aa)] TJ ET"])
    objects[2] = (
        b"<< /Type /Font /Subtype /Type3 /FontBBox [0 0 50 70] /FontMatrix [1 0 0 1 0 0]"
        b" /FirstChar 97 /LastChar 97 /Widths [55] /CharProcs << /a 6 0 R >>"
        b" /Encoding << /Differences [97 /a] >> >>"
    )
    found = words(assemble([*objects, stream(b"55 0 0 0 50 70 d1 0 0 50 70 re f")]))
    assert [(word.text, round(word.size)) for word in found] == [("aaa", 12), ("aa", 12)]


def turned(degrees, x, y):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return b"%f %f %f %f %f %f Tm " % (cos, sin, -sin, cos, x, y)


@pytest.mark.parametrize("degrees", [0, 2, -1.5, 90, 180, 270])
def test_a_turned_or_crooked_page_comes_upright(degrees):
    content = turned(degrees, 300, 400) + b"(Rent is due monthly) Tj 0 -14 Td (by transfer) Tj"
    rent, _, _, monthly, by, _ = words(pdf(content))
    assert monthly.top == pytest.approx(rent.top, abs=0.1)
    assert (by.left, by.top) == pytest.approx((rent.left, rent.top + 14), abs=0.1)
    assert rent.right - rent.left == pytest.approx(21.1, abs=0.5)
    assert not monthly.is_sideways


def test_level_words_on_crooked_lines_are_brought_into_line():
    found = words(pdf(b"3 Tr " + b"(word) Tj 30 0.6 Td " * 14))
    assert len(found) == 14
    assert found[-1].top == pytest.approx(found[0].top, abs=0.1)


@pytest.mark.parametrize("degrees", [45, 90])
def test_text_in_another_direction_is_one_word(degrees):
    content = b"(The rent is due on the first of the month) Tj %b (Not a copy) Tj"
    found = words(pdf(content % turned(degrees, 200, 300)))
    assert [word.text for word in found if word.is_sideways] == ["Not a copy"]


def test_what_is_cropped_away_is_not_read():
    content = b"(Shown) Tj 300 0 Td (Beside) Tj -300 -500 Td (Below) Tj"
    assert text(pdf(content, page=b"/CropBox [0 400 300 842]")) == "Shown"


def test_text_at_an_impossible_place_does_not_stop_the_page():
    far = b"%b %b Td " % (2 * (b"9" * 38 + b".0",))
    assert spelled(pdf(b"(Rent) Tj " + 4 * far + b"(lost in space) Tj"))[0] == "Rent"


def test_real_files_in_other_scripts_and_type_are_found_and_read(shared, library, docs):
    def plain(string):
        return " ".join(unicodedata.normalize("NFKC", string).casefold().split())

    kinds = ("-browser", "letter-spacing", "loose-accents", "issue-987", "layout-parser")
    lines = (shared / "cases" / "expected.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["file"].endswith(".pdf")]
    cases = [case for case in cases if any(kind in case["file"] for kind in kinds)]
    assert len(cases) == 9
    for case in cases:
        shutil.copy(shared / "cases" / "files" / case["file"], docs)
    library.index(docs)
    for case in cases:
        assert library.search(case["query"])["results"][0]["path"].endswith(case["file"])
        read = plain(text((docs / case["file"]).read_bytes()))
        assert [phrase for phrase in case["phrases"] if plain(phrase) not in read] == []
