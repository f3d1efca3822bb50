"""The periods that `after` and `before` take."""

import datetime

import pytest
from hermes_recall.recall.errors import BadArgument
from hermes_recall.recall.support.coercion import as_date, as_day
from hermes_recall.recall.text.periods import periods

TUESDAY = datetime.date(2026, 3, 31)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("last year", "2025-01-01", "2025-12-31"),
        ("This  Year", "2026-01-01", "2026-12-31"),
        ("last month", "2026-02-01", "2026-02-28"),
        ("last quarter", "2025-10-01", "2025-12-31"),
        ("last week", "2026-03-23", "2026-03-29"),
        ("this week", "2026-03-30", "2026-04-05"),
        ("yesterday", "2026-03-30", "2026-03-30"),
        ("last Tuesday", "2026-03-24", "2026-03-24"),
        ("3 months ago", "2025-12-31", "2025-12-31"),
        ("a month ago", "2026-02-28", "2026-02-28"),
        ("two weeks ago", "2026-03-17", "2026-03-17"),
        ("the last 30 days", "2026-03-01", "2026-03-31"),
        ("past year", "2025-03-31", "2026-03-31"),
        ("March 2025", "2025-03-01", "2025-03-31"),
        ("März 2025", "2025-03-01", "2025-03-31"),
        ("Feb. 2024", "2024-02-01", "2024-02-29"),
        ("03/2025", "2025-03-01", "2025-03-31"),
        ("last March", "2025-03-01", "2025-03-31"),
        ("last February", "2026-02-01", "2026-02-28"),
        ("May last year", "2025-05-01", "2025-05-31"),
        ("Q2 2025", "2025-04-01", "2025-06-30"),
        ("2025-Q4", "2025-10-01", "2025-12-31"),
        ("H2 2025", "2025-07-01", "2025-12-31"),
        ("14 March 2025", "2025-03-14", "2025-03-14"),
        ("March 14th, 2025", "2025-03-14", "2025-03-14"),
        ("14/03/2025", "2025-03-14", "2025-03-14"),
    ],
)
def test_a_period_has_a_first_and_a_last_day(text, first, last):
    assert [tuple(map(str, period)) for period in periods(text, TUESDAY)] == [(first, last)]


@pytest.mark.parametrize(
    "text",
    "soon|March|Q5 2025|FY2025|31 February 2025|2025-02-30|2025-13|25-06-18|14/03/25|0000"
    "|99999 years ago|not March 2025|March 2025 to May 2025|summer 2025|".split("|"),
)
def test_an_unknown_period_is_an_error_with_examples(text):
    with pytest.raises(BadArgument, match=r"after must be a date such as .*last year"):
        as_date("after", text)


def test_an_ambiguous_day_is_an_error_that_gives_both_readings():
    with pytest.raises(BadArgument, match=r"before is ambiguous.*2025-10-03 or 2025-03-10"):
        as_date("before", "03/10/2025")


def test_a_period_is_not_one_day():
    with pytest.raises(BadArgument, match="must be one day"):
        as_day("date", "last month")
