"""Each sentence's senses by appropriateness, and what the regression needs of each pair of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import ceil
from typing import NamedTuple

from game.senses.appropriateness import appropriateness, rivalry
from game.senses.evidence import Answers, Item, Word, voices

FEWEST_VOICES = 2
"""One rating has no deviation."""


@dataclass(frozen=True, slots=True)
class Suited:
    sense: str
    gloss: str
    appropriateness: float
    ratings: Sequence[float]


@dataclass(frozen=True, slots=True)
class Rival:
    sense: str
    other_sense: str
    rivalry: float
    entailment: float | None


@dataclass(frozen=True, slots=True)
class Rated:
    word: str
    item: str
    sentence: str
    facts: Mapping[str, bool]
    senses: Sequence[Suited]
    """The most appropriate first."""
    rivals: Sequence[Rival]
    """The keenest first."""


class Ratings(NamedTuple):
    rated: list[Rated]
    lacking: int
    """How many more raters the sentence that is nearest to having a figure needs."""


def ratings(name: str, word: Word) -> Ratings:
    rated = [found for key, item in word.items.items() if (found := _rated(name, word, key, item)).senses]
    heard = (voices(given) for item in word.items.values() for given in item.ratings.values())
    return Ratings(rated, max(0, ceil(FEWEST_VOICES - max(heard, default=0))))


def entailment(word: Word, one: str, other: str) -> float | None:
    """The share of voices for whom one gloss implies the other, in the direction that has more."""
    asked = (word.implications.get(direction, {}) for direction in ((one, other), (other, one)))
    return max((_mean(answers) for answers in asked if voices(answers) >= FEWEST_VOICES), default=None)


def _rated(name: str, word: Word, key: str, item: Item) -> Rated:
    senses = sorted(_suited(word, item), key=lambda suited: (-suited.appropriateness, suited.sense))
    rivals = [
        Rival(
            one.sense,
            other.sense,
            rivalry(one.appropriateness, other.appropriateness),
            entailment(word, one.sense, other.sense),
        )
        for one, other in combinations(senses, 2)
    ]
    return Rated(name, key, item.sentence, item.facts, senses, sorted(rivals, key=lambda pair: -pair.rivalry))


def _suited(word: Word, item: Item) -> Iterator[Suited]:
    for sense, answers in item.ratings.items():
        if voices(answers) >= FEWEST_VOICES:
            # In the order given, the ratings could point to a player.
            values, weights = zip(*sorted(answers.values()), strict=True)
            yield Suited(sense, word.glosses.get(sense, ""), appropriateness(values, weights), values)


def _mean(answers: Answers) -> float:
    given = answers.values()
    return sum(value * weight for value, weight in given) / sum(weight for _, weight in given)
