"""The numbers of the game, in one place. docs/playing.md explains them to players.

Those with a range are an admin's to change. The rest decide what a label means, and stay as they are.
"""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field


def _range(least: float, most: float, title: str) -> Any:
    return Field(ge=least, le=most, title=title)


@dataclass(frozen=True, slots=True)
class Rules:
    version: int = 1
    """The number of the live version of the settings."""

    story_length: int = 2000
    sentence_length: int = 300
    pairs_a_story: Annotated[int, _range(3, 30, "Hypotheses kept of a story")] = 10
    lines_a_case: int = 4
    lines_for_the_teller: int = 8
    longest_case: Annotated[int, _range(3, 30, "Most hypotheses a case")] = 8
    # With fewer than three, a case's summary would give away the answer to a check.
    shortest_case: Annotated[int, _range(3, 30, "Fewest hypotheses a case")] = 3

    # None may be 0: the game tells players of each reward, and takes 0 to mean that a verdict was unpaid.
    judgment_points: Annotated[int, _range(1, 20, "A verdict")] = 1
    agreement_points: Annotated[int, _range(1, 40, "A verdict that another has given")] = 2
    confirmation_points: Annotated[int, _range(1, 20, "A first verdict, once confirmed")] = 1
    lestrade_points: Annotated[int, _range(1, 50, "Outdoing Lestrade")] = 3
    correction_points: Annotated[int, _range(1, 50, "An accepted correction")] = 3
    most_story_points: Annotated[int, _range(1, 200, "Most for a new story")] = 20
    most_story_points_a_day: Annotated[int, _range(1, 2000, "Most for stories in a day")] = 100
    old_story_share: Annotated[float, _range(0.05, 1, "Share of that for an old story")] = 0.25
    round_points: Annotated[int, _range(1, 20, "A scene or a word")] = 1
    round_agreement_points: Annotated[int, _range(1, 40, "More if others answer it alike")] = 3
    paid_rounds_a_day: Annotated[int, _range(1, 1000, "Most scenes and words paid in a day")] = 30
    paid_echoes_a_day: int = 10

    fewest_voices: int = 3
    most_voices: int = 7
    """A pair that this many voices have not settled is disputed."""
    confidence: float = 0.98
    check_confidence: float = 0.998
    majority: float = 2 / 3

    first_check_rate: float = 0.6
    last_check_rate: float = 0.05
