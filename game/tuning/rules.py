"""The numbers of the game, in one place. docs/playing.md explains them to players."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rules:
    version: int = 1
    """Stored with every pair, so that a pair can be traced to the settings that made it."""

    story_length: int = 2000
    sentence_length: int = 300
    pairs_a_story: int = 10
    lines_a_case: int = 4
    lines_for_the_teller: int = 8
    longest_case: int = 8
    shortest_case: int = 3

    judgment_points: int = 1
    agreement_points: int = 2
    confirmation_points: int = 1
    lestrade_points: int = 3
    correction_points: int = 3
    most_story_points: int = 20
    most_story_points_a_day: int = 100
    old_story_share: float = 0.25
    paid_echoes_a_day: int = 10

    fewest_voices: int = 3
    most_voices: int = 7
    """A pair that this many voices have not settled is disputed."""
    confidence: float = 0.98
    check_confidence: float = 0.998
    majority: float = 2 / 3

    first_check_rate: float = 0.6
    last_check_rate: float = 0.05
