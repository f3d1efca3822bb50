import random

import pytest
from hermes_recall.extractors.layout.table_lines import UNCERTAIN
from placed_pdf import grid, lines_of, put, rule, table, width

STATEMENT = [(50, "left"), (130, "left"), (380, "right"), (460, "right"), (540, "right")]
HEADINGS = ("Date", "Details", "Paid out", "Paid in", "Balance")
YEARS = [(50, "left"), (380, "right"), (460, "right"), (540, "right")]


@pytest.mark.parametrize("by_column", [False, True])
def test_money_in_and_money_out_keep_their_columns(by_column):
    rows = [
        HEADINGS,
        ("03 Feb", "Thistle Joinery", "240.00", "", "1,760.00"),
        ("", "Marlow Lettings", "", "615.00", ""),
        ("17 Feb", "Quill Stationers", "18.40", "", "2,356.60"),
    ]
    assert lines_of(table(rows, STATEMENT, by_column=by_column)) == [
        "Date | Details | Paid out | Paid in | Balance",
        "03 Feb | Thistle Joinery | 240.00 | | 1,760.00",
        "| Marlow Lettings | | 615.00",
        "17 Feb | Quill Stationers | 18.40 | | 2,356.60",
    ]


def test_a_cell_of_several_lines_stays_in_its_row():
    rows = [
        HEADINGS,
        ("03 Feb", "THISTLE JOINERY\nREF 4471\nLEEDS", "240.00", "", "1,760.00"),
        ("09 Feb", "MARLOW LETTINGS\nFLAT 2", "", "615.00", "2,375.00"),
    ]
    assert lines_of(table(rows, STATEMENT))[1:] == [
        "03 Feb | THISTLE JOINERY REF 4471 LEEDS | 240.00 | | 1,760.00",
        "09 Feb | MARLOW LETTINGS FLAT 2 | | 615.00 | 2,375.00",
    ]


def test_a_long_label_joins_the_figures_on_its_last_line_and_a_group_title_does_not():
    rows = [
        ("", "2024", "2023", "2022"),
        ("Financing:", "", "", ""),
        ("Dividends paid", "", "", "(1,158)"),
        ("Effect of exchange rate changes on cash and", "", "", ""),
        ("cash equivalents", "(73)", "(39)", "85"),
    ]
    assert lines_of(table(rows, YEARS, pitch=12)) == [
        "| 2024 | 2023 | 2022",
        "Financing:",
        "Dividends paid | | | (1,158)",
        "Effect of exchange rate changes on cash and cash equivalents | (73) | (39) | 85",
    ]


def test_a_page_of_credits_alone_has_the_columns_of_the_page_before():
    first = [
        HEADINGS,
        ("03 Feb", "Rent", "240.00", "", "760.00"),
        ("04 Feb", "Pay", "", "90.00", "850.00"),
    ]
    second = [
        ("05 Feb", "Refund", "", "15.00", "865.00"),
        ("06 Feb", "Interest", "", "1.00", "866.00"),
    ]
    assert lines_of(table(first, STATEMENT, top=740), table(second, STATEMENT)) == [
        "05 Feb | Refund | | 15.00 | 865.00",
        "06 Feb | Interest | | 1.00 | 866.00",
    ]


def test_a_currency_sign_set_at_the_left_of_its_cell_goes_with_its_amount():
    def row(y, label, *amounts):
        signs = [
            put(x - 76, y, "$") + put(x, y, a, "right")
            for x, a in zip((460, 540), amounts, strict=True)
        ]
        return put(50, y, label) + b"".join(signs)

    page = row(100, "Cash", "2,853", "3,053") + row(116, "Total", "36,500", "(987)")
    assert lines_of(page) == ["Cash | $ 2,853 | $ 3,053", "Total | $ 36,500 | $ (987)"]


def test_a_currency_sign_after_its_amount_stays_there():
    rows = [("Miete", "2", "950,00 €", "1.900,00 €"), ("Strom", "1", "84,20 €", "84,20 €")]
    assert lines_of(table(rows, YEARS)) == [" | ".join(row) for row in rows]


@pytest.mark.parametrize("is_underlined", [False, True])
def test_a_heading_over_several_columns_is_given_for_each(is_underlined):
    columns = [(50, "left"), *((x, "right") for x in (300, 380, 460, 540))]
    rows = [
        ("", "2024", "2023", "2024", "2023"),
        ("Sales", "1,204", "1,100", "2,431", "2,207"),
        ("Costs", "904", "870", "1,811", "1,740"),
    ]
    page = put(329, 84, "Quarter", "centre") + put(489, 84, "Half year", "centre")
    page += rule(270, 88, 385, 88) + rule(430, 88, 545, 88) if is_underlined else b""
    assert lines_of(page + table(rows, columns))[:3] == [
        "| Quarter | Quarter | Half year | Half year",
        "| 2024 | 2023 | 2024 | 2023",
        "Sales | 1,204 | 1,100 | 2,431 | 2,207",
    ]


def test_headings_of_two_lines_are_one_row():
    rows = [
        ("Region", "Units\nsold", "Units\nreturned", "Net\nincome"),
        ("North", "12", "", "1,400"),
        ("South", "9", "2", "860"),
    ]
    assert lines_of(table(rows, YEARS))[:2] == [
        "Region | Units sold | Units returned | Net income",
        "North | 12 | | 1,400",
    ]


def test_leader_dots_are_a_gap_and_two_dots_are_a_value():
    rows = [("Alabama" + "." * 70, "41", "..", "7"), ("Alaska " + ". " * 35, "3", "5", "..")]
    assert lines_of(table(rows, YEARS)) == ["Alabama | 41 | .. | 7", "Alaska | 3 | 5 | .."]


def test_a_grid_joins_the_lines_of_cells_that_are_all_words():
    rows = [
        ("Plan", "Covers", "Excess"),
        ("Home\nBasic", "Fire\nFlood", "None"),
        ("Home\nPlus", "", "Half\nShare"),
    ]
    page = table(rows, [(55, "left"), (205, "left"), (355, "left")], pitch=20)
    assert lines_of(page + grid([50, 200, 350, 500], [87, 107, 138, 169])) == [
        "Plan | Covers | Excess",
        "Home Basic | Fire Flood | None",
        "Home Plus | | Half Share",
    ]


def test_a_grid_without_lines_between_its_rows_keeps_them_apart():
    rows = [
        ("Item", "2024", "2023", "2022"),
        *((f"Fund {n}", f"{n}1", f"{n}2", f"{n}3") for n in "456"),
    ]
    page = table(rows, YEARS) + grid([45, 320, 400, 480, 545], [87, 104, 155])
    assert lines_of(page) == [" | ".join(row) for row in rows]


def test_two_tables_one_above_the_other_each_have_their_own_columns():
    upper = [("", "2024", "2023", "2022"), ("Rent", "950", "", "900"), ("Tax", "120", "118", "110")]
    lower = [("Meter", "Reading"), ("Gas", "4,471"), ("Water", "312")]
    page = table(upper, YEARS) + table(lower, [(50, "left"), (540, "right")], top=165)
    assert lines_of(page)[1:] == [
        "Rent | 950 | | 900",
        "Tax | 120 | 118 | 110",
        *map(" | ".join, lower),
    ]


def test_a_trailing_minus_does_not_join_two_rows():
    rows = [("Miete", "950,00-"), ("Strom", "84,20-"), ("Lohn", "2.100,00")]
    assert lines_of(table(rows, [(50, "left"), (300, "right")])) == list(map(" | ".join, rows))


def test_figures_that_fit_no_column_are_said_to_be_uncertain():
    rows = [
        ("Item", "2024", "2023", "2022"),
        ("Rent", "950", "920", "900"),
        ("Tax", "120", "118", "110"),
    ]
    clean = table(rows, YEARS)
    stray = put(50, 148, "Fees") + put(330, 148, "1,200,300.00 4,500,600.00 7,800,900.00")
    assert UNCERTAIN not in lines_of(clean)
    assert lines_of(clean + stray)[0] == UNCERTAIN


@pytest.mark.parametrize("seed", range(40))
def test_any_table_of_labels_and_amounts_is_read_as_it_was_set(seed):
    chance = random.Random(seed)
    count, align = chance.randint(2, 5), chance.choice(["right", "centre"])
    names = "Rent Gas Water Council Travel Books Food Repairs".split()

    def amounts():
        cells = [
            f"{chance.uniform(1, 99_999):,.2f}" * (chance.random() > 0.25) for _ in range(count)
        ]
        return cells if any(cells) else amounts()

    rows = [["Item", *chance.sample(names, count)]]
    rows += [[" ".join(chance.sample(names, 2)), *amounts()] for _ in range(chance.randint(3, 20))]
    step, pitch = width("99,999.99") + chance.choice([10, 18, 28]), chance.choice([12, 15, 20])
    xs = [200 + step * number for number in range(count)]
    page = table(rows, [(50, "left"), *((x, align) for x in xs)], 100, pitch, chance.random() < 0.3)
    if chance.random() < 0.4:
        offset = 4 if align == "right" else step / 2
        edges = [45, xs[0] - step + offset, *(x + offset for x in xs)]
        page += grid(edges, [103 - pitch + pitch * number for number in range(len(rows) + 1)])
    assert lines_of(page) == [" ".join(" | ".join(row).rstrip(" |").split()) for row in rows]


def test_labelled_values_above_a_table_are_not_its_headings():
    above = put(50, 84, "Cashier: Ann") + put(400, 84, "Till: North")
    rows = [
        ("Item", "Qty", "Price", "Amount"),
        ("Paint", "2", "7.40", "14.80"),
        ("Tape", "1", "2.00", "2.00"),
    ]
    assert lines_of(above + table(rows, YEARS)) == [
        "Cashier: Ann | Till: North",
        *map(" | ".join, rows),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [
            ("Heir", "Relation", "Share"),
            ("Ann Lee", "Daughter", "Half"),
            ("Bob Ray", "Son", "Quarter"),
            ("Cy Dunn", "Friend", "25%"),
        ],
        [
            ("item", "where", "who"),
            ("tent", "garage", "bob"),
            ("stove", "", "ann"),
            ("maps", "car", "cy"),
        ],
        [
            ("Medicine", "Morning", "Night"),
            ("Metformin", "one tablet", "two tablets"),
            ("Ramipril", "", "half"),
        ],
    ],
)
def test_rows_of_words_stay_rows(rows):
    page = table(rows, [(50, "left"), (200, "left"), (350, "left")], pitch=14)
    assert lines_of(page) == [" ".join(" | ".join(row).split()) for row in rows]


@pytest.mark.parametrize("header_y", [60, 88])
def test_a_running_header_is_not_taken_for_the_headings_of_a_continued_table(header_y):
    header = put(50, header_y, "Northern Bank") + put(540, header_y, "Online banking", "right")
    first = [
        HEADINGS,
        ("03 Feb", "Rent", "240.00", "", "760.00"),
        ("04 Feb", "Pay", "", "90.00", "850.00"),
    ]
    second = [
        ("05 Feb", "Refund", "", "15.00", "865.00"),
        ("06 Feb", "Interest", "", "1.00", "866.00"),
    ]
    pages = table(first, STATEMENT, top=740), header + table(second, STATEMENT)
    assert lines_of(*pages)[1:] == [
        "05 Feb | Refund | | 15.00 | 865.00",
        "06 Feb | Interest | | 1.00 | 866.00",
    ]


def test_a_title_ends_a_table_though_the_next_is_in_line_with_it():
    upper = [
        HEADINGS,
        ("03 Feb", "Rent", "240.00", "", "760.00"),
        ("04 Feb", "Pay", "", "90.00", "850.00"),
    ]
    lower = table(
        [("Exit fee", "75.00"), ("Late fee", "12.00")], [(50, "left"), (540, "right")], top=190
    )
    page = table(upper, STATEMENT) + put(50, 170, "Your tariff", size=14) + lower
    assert lines_of(page)[-2:] == ["Exit fee | 75.00", "Late fee | 12.00"]


def test_a_lesson_of_two_periods_is_given_for_both():
    rows = [("Time", "Monday", "Tuesday"), ("Early", "Science", "Maths"), ("Late", "", "Art")]
    page = table(rows, [(55, "left"), (205, "left"), (355, "left")], pitch=20)
    page += (
        grid([50, 200, 350, 500], [87, 107, 147])
        + rule(50, 127, 200, 127)
        + rule(350, 127, 500, 127)
    )
    assert lines_of(page)[1:] == ["Early | Science | Maths", "Late | Science | Art"]


def test_a_letterhead_and_a_title_do_not_cost_a_page_of_credits_its_columns():
    first = [
        HEADINGS,
        ("03 Feb", "Rent", "240.00", "", "760.00"),
        ("04 Feb", "Pay", "", "90.00", "850.00"),
    ]
    second = [("05 Feb", "Refund", "", "15.00", ""), ("06 Feb", "Interest", "", "1.00", "866.00")]
    above = put(50, 50, "Northern Bank of Leeds") + put(470, 50, "Account 12345678", "right")
    above += put(50, 80, "Statement 14", size=13)
    assert lines_of(table(first, STATEMENT), above + table(second, STATEMENT))[-2:] == [
        "05 Feb | Refund | | 15.00",
        "06 Feb | Interest | | 1.00 | 866.00",
    ]
