"""A pair's premise is its story. A *dated* pair, which turns "yesterday" into a date, needs the day too."""

from datetime import date

from sqlalchemy import case

from game.storage.tables import pairs, stories

TOLD_ON = case((pairs.c.dated, stories.c.told_on)).label("told_on")
"""Over pairs joined to their stories: the day of telling of a dated pair, and null for any other."""


def dateline(told_on: date | None) -> str | None:
    return f"Told on {told_on:%A} {told_on.day} {told_on:%B %Y}." if told_on else None


def premise(story: str, told_on: date | None) -> str:
    return f"{dateline(told_on)} {story}" if told_on else story
