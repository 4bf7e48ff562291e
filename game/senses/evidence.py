"""What players said about senses, from the game or from files, in the one form that the statistics read."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

NO_SENSE = "none"
"""The choice of a player for whom no sense fits."""
FACTS = ("finite", "missing_subject", "missing_object")


class Answer(NamedTuple):
    value: float
    weight: float = 1.0
    """A share of one voice."""


Answers = dict[str, Answer]
"""By worker."""


def voices(answers: Answers) -> float:
    """Rounded, since three thirds of a voice come from a file as 0.9999."""
    return round(sum(answer.weight for answer in answers.values()), 2)


@dataclass(slots=True)
class Item:
    """One word in one sentence."""

    sentence: str = ""
    facts: dict[str, bool] = field(default_factory=dict)
    ratings: dict[str, Answers] = field(default_factory=dict)
    """By sense."""
    choices: dict[str, str] = field(default_factory=dict)
    """Each worker's best sense. Agreement has no weights, so a share of a voice makes no choice."""


@dataclass(slots=True)
class Word:
    items: dict[str, Item] = field(default_factory=lambda: defaultdict(Item))
    glosses: dict[str, str] = field(default_factory=dict)
    inventory: dict[str, str] = field(default_factory=dict)
    """The senses that a file lists, each with its WordNet sense key or "". Empty for all of WordNet's."""
    implications: dict[tuple[str, str], Answers] = field(default_factory=lambda: defaultdict(dict))
    """Whether the first sense's gloss implies the second's: 1 or 0."""


Evidence = dict[str, Word]
