"""A time as numbers, and what may be said of it: 3 March 1895 lies in the 1890s, and not after 1900.

A wording covers a stretch of some scale. Its label comes from how that stretch lies to the story's.
"""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import Any, NamedTuple

from nlp_modules.module import Relation
from nlp_modules.world.when import DAY, MONTH, WEEK, YEAR, When

TRUE, FALSE, OPEN = Relation.FORWARD, Relation.ALTERNATION, Relation.INDEPENDENT
# A claim is open only if this share of the story's stretch lies inside it, and as much outside.
OPEN_SHARE = 0.25
# Morning, afternoon and evening.
PARTS = range(3)
# People round lengths of time, so a bound keeps this far from one.
MARGIN = 1.4
# How long ago the last week, month and year can be at most.
LAST = {unit: (0.0, 2.0 * unit) for unit in (WEEK, MONTH, YEAR)}


class Claim(NamedTuple):
    form: str
    """The name of a wording in the language's table of times."""
    values: Mapping[str, Any]
    relation: Relation
    bound: bool = False
    """A comparison, which reads badly under a negation."""


def claims(when: When, table: Mapping[str, Any]) -> Iterator[Claim]:
    """All that can be judged without knowing the day on which the story was told."""
    yield from _of_years(when) if when.year else _of_months(when)
    yield from _of_decade(when.decade) if when.decade else ()
    yield from _of_weekdays(when)
    yield from _of_clock(when, table["clock"])
    yield from _of_dial(when)
    yield from _of_seasons(when)
    if when.length:
        yield from _bounds("length", when.length, table["lengths"])
    unit = WEEK if when.weekdays else when.unit
    if ago := when.ago or (LAST.get(int(unit)) if when.shift < 0 else None):
        yield from _bounds("ago", ago, table["lengths"])
    if when.unit == DAY and when.shift <= 0 and not when.ago:
        yield from _of_near_days(when, table["lengths"])


def dated_claims(when: When, told_on: date) -> Iterator[Claim]:
    """From "yesterday" to a date, and from a year to "more than twenty years ago"."""
    if when.year:
        passed = told_on.year - when.year
        step = 100 if passed > 200 else 10 if passed > 20 else 5
        for years in ((passed - 2) // step * step, (passed + 1) // step * step + step):
            if years > 0 and passed > 1:
                yield Claim("over years ago", {"count": years}, _holds(years < passed), bound=True)
                yield Claim("under years ago", {"count": years}, _holds(years > passed), bound=True)
    elif known := absolute(when, told_on):
        exact = (claim for claim in _of_years(known) if claim.form in ("date", "month of year", "year"))
        yield from (claim for claim in exact if claim.relation is not TRUE)
        yield from _of_weekdays(known) if not when.weekdays else ()
        yield Claim("year", {"year": known.year}, TRUE)
        if known.month:
            yield Claim("month of year", known._asdict(), TRUE)
        if known.day:
            yield Claim("date", known._asdict(), TRUE)


def absolute(when: When, told_on: date) -> When | None:
    """The date of a relative time, no finer than its wording allows; None where people disagree."""
    if when.ago:
        unit, shift = when.unit, -round(when.ago[0] / when.unit)
        if when.ago[0] != when.ago[1]:
            return None
    else:
        unit, shift = when.unit, when.shift
    if unit == DAY and not _may_span_midnight(when) and abs(shift) <= 31:
        return _day(told_on + timedelta(shift))
    if unit == MONTH and abs(shift) <= 24:
        year, month = divmod(told_on.year * 12 + told_on.month - 1 + shift, 12)
        return When(year=year, month=month + 1)
    if unit == YEAR and abs(shift) <= 100:
        return When(year=told_on.year + shift, month=when.month, day=when.day)
    if unit or shift >= 0:
        return None
    if len(when.weekdays) == 1:
        # Said on a Saturday, "last Friday" is yesterday to some and eight days ago to others.
        back = (told_on.weekday() - when.weekdays[0] - 1) % 7 + 1
        return _day(told_on - timedelta(back)) if back > told_on.weekday() and back > 2 else None
    if when.month >= told_on.month + (not when.day) and (when.month, when.day) > (told_on.month, told_on.day):
        return When(year=told_on.year - 1, month=when.month, day=when.day)
    return None


def _day(day: date) -> When:
    return When(year=day.year, month=day.month, day=day.day, weekdays=(day.weekday(),))


def _may_span_midnight(when: When) -> bool:
    return bool(when.minutes) and (0 in when.minutes or min(when.minutes) < 5 * 60)


def _holds(true: bool) -> Relation:
    return TRUE if true else FALSE


def _of_years(when: When) -> Iterator[Claim]:
    year, other = when.year, when.year - 2 - when.year % 3
    if when.month or when.season is not None or when.minutes:
        yield Claim("year", {"year": year}, TRUE)
    yield Claim("year", {"year": other}, FALSE)
    if when.day:
        yield Claim("month of year", when._asdict(), TRUE)
        yield Claim("date", when._asdict() | {"day": (when.day + 10) % 28 + 1}, FALSE)
    elif when.month:
        yield Claim("date", when._asdict() | {"day": year % 28 + 1}, OPEN)
    elif when.season is None:
        yield Claim("month of year", {"year": year, "month": year % 12 + 1}, OPEN)
        yield Claim("season of year", {"year": year, "season": year % 3}, OPEN)
    if when.month:
        yield Claim("month of year", {"year": year, "month": (when.month + 3) % 12 + 1}, FALSE)
    yield from _of_era(year, year)


def _of_decade(first: int) -> Iterator[Claim]:
    yield Claim("year", {"year": first + 2 + first % 7}, OPEN)
    yield Claim("year", {"year": first - 6}, FALSE)
    yield from _of_era(first, first + 9)


def _of_era(first: int, last: int) -> Iterator[Claim]:
    """For a year, or the years of one decade."""
    for decade in (first // 10 * 10, first // 10 * 10 - 20):
        if decade % 100:  # "the 1900s" are also a century
            yield Claim("decade", {"year": decade}, _holds(decade <= first < decade + 10))
    if first % 100:  # people disagree about the century of 1900
        for century in (first // 100 + 1, first // 100):
            yield Claim("century", {"century": century}, _holds(century > first // 100))
    step = 10 if first < 2000 else 5
    for limit in ((first - 1) // step * step, last // step * step + step):
        yield Claim("before year", {"year": limit}, _holds(last < limit), bound=True)
        yield Claim("after year", {"year": limit}, _holds(first > limit), bound=True)


def _of_months(when: When) -> Iterator[Claim]:
    if not when.month:
        return
    yield Claim("month", {"month": (when.month + 3) % 12 + 1}, FALSE)
    if when.day:
        yield Claim("month", {"month": when.month}, TRUE)
    if not when.day or not 8 < when.day < 22:
        for form, early in (("early month", True), ("late month", False)):
            relation = _holds(early == (when.day < 15)) if when.day else OPEN
            yield Claim(form, {"month": when.month}, relation)
    if when.month not in (6, 7):
        yield Claim("first half", {}, _holds(when.month < 6))
        yield Claim("second half", {}, _holds(when.month > 7))


def _of_weekdays(when: When) -> Iterator[Claim]:
    days = when.weekdays
    if len(days) > 1:
        yield from (Claim("weekday", {"weekday": day}, OPEN) for day in days)
    elif days:
        if when.minutes or when.hour or when.month:
            yield Claim("weekday", {"weekday": days[0]}, TRUE)
        elif not when.shift:
            yield from (Claim("weekday part", {"weekday": days[0], "part": part}, OPEN) for part in PARTS)
        if days[0] != 4 or not (when.minutes or when.hour):  # to many, Friday night is the weekend
            yield from [Claim("weekend", {}, _holds(days[0] > 4))] if days[0] != 4 else ()
            yield Claim("working day", {}, _holds(days[0] < 5))
    if days:
        yield Claim("weekday", {"weekday": (days[0] + 3) % 7}, FALSE)


def _of_near_days(when: When, lengths: Mapping[str, int]) -> Iterator[Claim]:
    """Yesterday and today."""
    if when.shift:
        week = {"length": next(name for name, length in lengths.items() if length == WEEK)}
        yield Claim("under ago", week, TRUE, bound=True)
        yield Claim("over ago", week, FALSE, bound=True)
    if not _may_span_midnight(when):
        for shift in (-1, 0):
            yield Claim("near day", {"near_day": shift + 1}, _holds(shift == when.shift))
    if not (when.minutes or when.hour):
        yield from (
            Claim("near day part", {"near_part": when.shift + 1, "part": part}, OPEN) for part in PARTS
        )


def _of_clock(when: When, parts: Mapping[str, Mapping[str, list[float]]]) -> Iterator[Claim]:
    for form, part in parts.items() if when.minutes else ():
        sure, possible = (_share(when.minutes, *part[key]) for key in ("sure", "possible"))
        if sure == 1:
            yield Claim(form, {}, TRUE)
        elif possible == 0:
            yield Claim(form, {}, FALSE)
        elif sure >= OPEN_SHARE and possible <= 1 - OPEN_SHARE and part.get("open"):
            yield Claim(form, {}, OPEN)


def _share(minutes: tuple[int, ...], first_hour: float, last_hour: float) -> float:
    """How many of the minutes lie between two hours, which may be on either side of midnight."""
    width = (last_hour - first_hour) % 24
    return sum((minute / 60 - first_hour) % 24 <= width for minute in minutes) / len(minutes)


def _of_dial(when: When) -> Iterator[Claim]:
    if not when.hour:
        return
    yield Claim("hour", {"count": (when.hour + 2) % 12 + 1}, FALSE)
    for hour in (when.hour - 1, when.hour + 2):
        if 1 <= hour <= 11 and when.hour != 12:
            yield Claim("before hour", {"count": hour}, _holds(when.hour < hour), bound=True)
            yield Claim("after hour", {"count": hour}, _holds(when.hour > hour), bound=True)


def _of_seasons(when: When) -> Iterator[Claim]:
    """No season is turned into a month, or back: that would depend on the hemisphere."""
    if when.season is not None:
        yield Claim("season", {"season": (when.season + 2) % 4}, FALSE)
        yield Claim("early season", {"season": when.season}, OPEN)
        yield Claim("late season", {"season": when.season}, OPEN)
        if when.year or when.shift:
            yield Claim("season", {"season": when.season}, TRUE)


def _bounds(form: str, known: tuple[float, float], lengths: Mapping[str, int]) -> Iterator[Claim]:
    least, most = known
    shorter = [name for name, length in lengths.items() if length * MARGIN <= least][-1:]
    longer = [name for name, length in lengths.items() if length >= most * MARGIN][:1]
    within = [name for name, length in lengths.items() if 0 < least * 2 <= length <= most * 0.6][-1:]
    for names, over, under in ((shorter, TRUE, FALSE), (longer, FALSE, TRUE), (within, OPEN, OPEN)):
        for name in names:
            yield Claim(f"over {form}", {"length": name}, over, bound=True)
            yield Claim(f"under {form}", {"length": name}, under, bound=True)
