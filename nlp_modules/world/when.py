"""What a phrase of time says, as numbers that hold in any language."""

from typing import NamedTuple

# Lengths of time, in minutes.
DAY = 24 * 60
WEEK = 7 * DAY
MONTH = 30 * DAY
YEAR = 365 * DAY


class When(NamedTuple):
    """Whatever the phrase leaves unsaid is 0, empty or None."""

    decade: int = 0
    """Its first year."""
    year: int = 0
    month: int = 0
    day: int = 0
    weekdays: tuple[int, ...] = ()
    """The days that it may be, with Monday as 0."""
    minutes: tuple[int, ...] = ()
    """The times of day that it may be, in minutes after midnight: one for "at noon", many for "at night"."""
    hour: int = 0
    """On the clock's face, from 1 to 12."""
    season: int | None = None
    """Spring is 0."""
    shift: int = 0
    """From the time of telling, in units: -1 for "yesterday" and for "last Friday", which has no unit."""
    unit: float = 0
    length: tuple[float, float] | None = None
    """The least and the most that it lasted."""
    ago: tuple[float, float] | None = None
