"""The two rounds, and the rank that unlocks each."""

from dataclasses import dataclass
from typing import Literal

from game.players.ranks import RANKS, Rank, rank_at

Name = Literal["scene", "word"]

VOICES = {"scene": 7, "word": 5, "implication": 3}
"""A prompt of each kind is done at this many."""
SCALES = {"scene": range(2), "word": range(1, 8), "implication": range(2)}


@dataclass(frozen=True, slots=True)
class Round:
    name: Name
    title: str
    summary: str
    rank: Rank

    def is_open_at(self, points: int) -> bool:
        return rank_at(points).level >= self.rank.level


ROUNDS = {
    each.name: each
    for each in (
        Round(
            "scene", "Picture the scene", "Picture a sentence, and tick what is surely going on.", RANKS[1]
        ),
        Round(
            "word",
            "What did you mean, Holmes?",
            "Watson marks a word. Rate how well each meaning fits.",
            RANKS[2],
        ),
    )
}
