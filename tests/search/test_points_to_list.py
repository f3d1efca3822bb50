"""A search that asks for all of something points to the list."""

import pytest


@pytest.mark.parametrize(
    ("query", "points"),
    [
        ("all my receipts from Tesco last year, and the total", True),
        ("how many invoices did Acme send?", True),
        ("every Tesco receipt", True),
        ("how much did I spend at Tesco in 2025?", True),
        ("Tesco receipts 2025 total", True),
        ("What did I save last week?", True),
        ("list the emails from Ann", True),
        ("alle Rechnungen von Tesco", True),
        ("total of the Tesco invoice for March", False),
        ("how many days of notice must I give?", False),
        ("does the policy cover all drivers?", False),
        ("Tesco packing list", False),
    ],
)
def test_the_note_names_the_list(indexed, query, points):
    library = indexed({"a.txt": "Tesco receipt"})
    assert ("recall_list" in library.search(query).get("note", "")) == points
