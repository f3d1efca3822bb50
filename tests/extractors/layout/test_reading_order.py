import random
from collections import Counter

import pytest
from hermes_recall.extractors.layout.model import Box, Word
from hermes_recall.extractors.layout.page import lay_out
from placed_pdf import lines_of, put, rule, table

LEFT, RIGHT = ([f"the {side} column goes on in line {n}" for n in range(6)] for side in "AB")


def column(x, lines, top=100, pitch=12):
    return [put(x, top + pitch * number, line) for number, line in enumerate(lines)]


def row_by_row(left, right):
    return b"".join(a + b for a, b in zip(column(50, left), column(320, right), strict=True))


@pytest.mark.parametrize(
    "body",
    [
        row_by_row(LEFT, RIGHT),
        b"".join(column(50, LEFT) + column(320, RIGHT)),
        b"".join(column(320, RIGHT, top=105) + column(50, LEFT)),
    ],
)
def test_columns_are_read_down_whatever_the_order_of_drawing(body):
    title = "A title that runs across both of the columns of this page, from side to side"
    assert lines_of(body + put(50, 70, title, size=13)) == [title, *LEFT, *RIGHT]


def test_long_cells_that_are_no_prose_are_read_across():
    left, right = ([line.capitalize() for line in side] for side in (LEFT, RIGHT))
    assert lines_of(row_by_row(left, right)) == [
        f"{a} | {b}" for a, b in zip(left, right, strict=True)
    ]


def test_a_table_in_one_column_does_not_take_in_the_other():
    rows = [("Model", "Score"), ("Small", "53.1"), ("Medium", ""), ("Large", "55.7")]
    page = b"".join(column(50, LEFT)) + table(rows, [(320, "left"), (480, "right")], pitch=12)
    assert lines_of(page) == [*LEFT, "Model | Score", "Small | 53.1", "Medium", "Large | 55.7"]


def test_values_join_their_labels_and_addresses_stay_apart():
    def side_by_side(left, right, pitch=14):
        return lines_of(b"".join(column(50, left, pitch=pitch) + column(300, right, pitch=pitch)))

    assert side_by_side(["Net", "VAT", "Due"], ["50", "10", "60"]) == [
        "Net | 50",
        "VAT | 10",
        "Due | 60",
    ]
    assert side_by_side(["Name", "Town"], ["Ann Lee", "Leeds"], 26) == [
        "Name | Ann Lee",
        "Town | Leeds",
    ]
    left, right = ["Bill to", "Ann Lee", "Leeds"], ["Ship to", "Bob Roy", "4 High Street"]
    assert side_by_side(left, right) == left + right


def test_numbered_clauses_in_justified_type_are_no_table():
    clauses = [
        (
            "18.",
            "Headings. The headings in this lease are only there",
            9,
            "for the reader, and have no bearing on what it means in law.",
        ),
        (
            "19.",
            "Notice. The tenant gives two months of notice in",
            11,
            "writing, to the address that is given on the first page.",
        ),
        (
            "20.",
            "Pets. No animal may be kept at the property unless",
            8,
            "the landlord has agreed to it beforehand and in writing.",
        ),
    ]
    page, expected = b"", []
    for number, (mark, first, spacing, second) in enumerate(clauses):
        y = 100 + 30 * number
        page += put(50, y, mark) + put(90, y, first, spacing=spacing) + put(90, y + 12, second)
        expected += [f"{mark} {first}", second]
    assert lines_of(page) == expected


def test_a_stray_line_through_a_paragraph_makes_no_cells():
    lines = [
        "the notice period is two months",
        "the notice period is in writing",
        "the notice period is final",
    ]
    assert lines_of(b"".join(column(50, lines)) + rule(94.5, 60, 94.5, 160)) == lines


def test_a_table_in_a_script_that_is_read_from_the_right_starts_at_the_right():
    rows = [("שם", "חובה", "זכות"), ("דירה", "950", ""), ("משכורת", "", "2,100")]
    words = [
        Word(cell, 400 - 100 * column, 16 * number, 440 - 100 * column, 16 * number + 10, 10)
        for number, row in enumerate(rows)
        for column, cell in enumerate(row)
        if cell
    ]
    assert [line.text for line in lay_out(words)] == [
        "שם | חובה | זכות",
        "דירה | 950",
        "משכורת | | 2,100",
    ]


@pytest.mark.parametrize("seed", range(150))
def test_no_word_is_lost_however_the_page_is_strewn(seed):
    chance = random.Random(seed)
    words = []
    for number in range(chance.randint(1, 120)):
        x, y = (
            chance.randrange(0, 500, chance.choice([7, 50])),
            chance.randrange(0, 200, chance.choice([3, 12])),
        )
        text = chance.choice(
            ["w{}x", "W{}x:", "{}7", "({}7)", "{}7.", "long{}x-", "2024", "$", "•"]
        )
        size = chance.choice([10, 10, 10, 6, 24])
        flags = chance.random() < 0.2, chance.random() < 0.03
        words.append(
            Word(
                text.format(1000 + number), x, y, x + chance.uniform(1, 60), y + size, size, *flags
            )
        )
    xs, ys = (sorted(chance.sample(range(0, end, 10), chance.randint(2, 6))) for end in (560, 240))
    rules = [Box(x, ys[0], x, chance.choice(ys[1:])) for x in xs]
    rules += [Box(chance.choice(xs[:-1]), y, xs[-1], y) for y in ys]
    if seed % 3:
        words.sort(key=lambda word: (word.top, word.left))
    text = " ".join(line.text for line in lay_out(words, rules[: 20 * (seed % 2)]))
    assert not Counter("".join(word.text.rstrip("-") for word in words)) - Counter(text)


def test_an_address_beside_a_summary_is_not_threaded_through_it():
    address = ["Ann Lee", "12 High Street", "Leeds", "LS1 4AB"]
    summary = [("Opening balance", "1,200.00"), ("Paid in", "2,400.00"), ("Paid out", "1,900.50")]
    page = b"".join(column(50, address)) + table(summary, [(320, "left"), (540, "right")], pitch=12)
    assert lines_of(page) == [*address, *map(" | ".join, summary)]
