"""Ranks. Each admits one more level of Watson's modules."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rank:
    level: int
    name: str
    points: int
    unlocks: str


RANKS = (
    Rank(1, "Irregular", 0, "rewording, opposites, causes and effects"),
    Rank(2, "Constable", 40, "synonyms, numbers and who did what to whom"),
    Rank(3, "Sergeant", 120, "idioms, and what is claimed against what is so"),
    Rank(4, "Inspector", 260, "time and place"),
    Rank(5, "Consulting Detective", 500, "what may be and what must be, and general knowledge"),
)


def rank_at(points: int) -> Rank:
    return next((rank for rank in reversed(RANKS) if points >= rank.points), RANKS[0])


def rank_after(points: int) -> Rank | None:
    return next((rank for rank in RANKS[1:] if points < rank.points), None)
