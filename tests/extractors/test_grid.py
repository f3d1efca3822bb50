from hermes_recall.extractors.grid import row_text, sheet_sections
from hermes_recall.extractors.model import Section


def test_a_row_is_one_line_without_its_empty_cells():
    assert row_text(["a\nb", "", " ", " c "]) == "a b | c"


def test_short_gaps_keep_row_numbers_and_long_ones_start_a_section():
    sections = sheet_sections([(2, {0: "1"}), (4, {0: "2"}), (900, {16_000: "3"})])
    assert sections == [Section("1\n\n2", "", "row", 2), Section("3", "", "row", 900)]


def test_column_headings_are_found_under_a_title():
    rows = [(1, ["Costs 2024"]), (2, ["Day", "Item", "Sum"]), (3, ["1", "Ink", "5"])]
    [section] = sheet_sections([(n, dict(enumerate(cells))) for n, cells in rows], "May")
    assert (section.where, section.heading) == ("sheet May", "May: Day | Item | Sum")


def test_an_empty_cell_keeps_the_others_in_their_columns():
    rows = [(1, {9: "Bank"}), (2, {1: "Day", 3: "Out", 4: "In"}), (3, {1: "1", 4: "5"})]
    assert sheet_sections(rows)[0].text == "Bank\nDay | Out | In\n1 | | 5"
