"""A day, month or year as people type it."""

import re
from datetime import UTC, date, datetime, timedelta

from dateutil import parser  # type: ignore[import-untyped]

from game.errors import Refusal

LONGEST = 60
_FULL_YEAR = re.compile(r"(?<!\d)(\d{4}|\d{8})(?!\d)")
_DAYS_AGO = {"today": 0, "yesterday": 1}


def period(text: str) -> tuple[date, date]:
    """The first and last day meant: "March 2027" is the 1st to the 31st."""
    text = text.strip()
    if text.lower() in _DAYS_AGO:
        day = datetime.now(UTC).date() - timedelta(_DAYS_AGO[text.lower()])
        return day, day
    # Nobody writes the year, the day and then the month.
    orders = (False,) if re.match(r"\d{4}", text) else (False, True)
    try:
        if len(text) > LONGEST or not _FULL_YEAR.search(text):
            raise ValueError(text)
        readings = {_read(text, day_first) for day_first in orders}
    except (ValueError, OverflowError) as error:
        raise Refusal(
            f"{text[:LONGEST]!r} is not a date. Give a day, month or year, with the year in full and no "
            "time: 2027-03-04, 4 March 2027 or March 2027."
        ) from error
    if len(readings) > 1:
        either = " or ".join(f"{first.day} {first:%B %Y}" for first, _ in sorted(readings))
        raise Refusal(f"{text!r} could be {either}. Name the month, or write it as year-month-day.")
    return readings.pop()


def _read(text: str, day_first: bool) -> tuple[date, date]:
    """What the text leaves out comes from a default: once the earliest, once the latest."""
    early, late = datetime(1, 1, 1), datetime(9999, 12, 31, 23, 59)
    first, last = (parser.parse(text, default=default, dayfirst=day_first) for default in (early, late))
    if first.year != last.year or first.hour == last.hour:
        raise ValueError(text)
    return first.date(), last.date()
