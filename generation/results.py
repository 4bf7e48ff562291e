"""What Watson hands back: plain values, light to import and to send between processes."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from generation.workings import Workings

Label = Literal["entailment", "neutral", "contradiction"]


class Outcome(StrEnum):
    """What became of a chain. The further it came, the earlier it stands here."""

    KEPT = "kept"
    OUTRANKED = "outranked"
    MISFIT = "misfit"
    WEAK = "weak"
    POOR = "poor"
    UNWANTED_LABEL = "unwanted_label"
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"
    BLOCKED_WORD = "blocked_word"
    OFFENSIVE = "offensive"
    GARBLED = "garbled"
    VERBATIM = "verbatim"
    TOO_LONG = "too_long"
    RETIRED = "retired"
    BLOCKED_SENSE = "blocked_sense"
    BLOCKED_RULE = "blocked_rule"
    NO_LABEL = "no_label"


@dataclass(frozen=True, slots=True)
class Failure:
    """A module that was left out of a story, because it raised an error or could not be loaded."""

    module: str
    error: str
    traceback: str = ""


@dataclass(frozen=True, slots=True)
class Move:
    """One step of a chain, with its originator and the sentence that it left."""

    module: str
    version: str
    rule: str
    relation: str
    reason: str
    text: str


@dataclass(frozen=True, slots=True)
class Hypothesis:
    text: str
    expected: Label
    score: float
    """Naturalness by KenLM, against the source clause; higher is better."""
    clause: int
    """The story's clause that the chain starts from, as in `Line.clause`."""
    steps: tuple[Move, ...]

    @property
    def modules(self) -> list[str]:
        return [step.module for step in self.steps]


@dataclass(frozen=True, slots=True)
class Line:
    """One clause of the story, as Watson understood it."""

    text: str
    clause: int
    resolved: bool
    """Whether Watson filled in a pronoun or an understood subject."""


@dataclass(frozen=True, slots=True)
class Study:
    """All that Watson makes of one story."""

    text: str
    language: str
    retelling: tuple[Line, ...]
    hypotheses: tuple[Hypothesis, ...]
    """Most natural first."""
    clauses: int
    verbs: int
    """Distinct verbs."""
    names: int
    """Distinct named entities."""
    failures: tuple[Failure, ...] = ()
    """No error is raised or logged for these: whoever calls `study` must record or show them."""
    workings: "Workings | None" = None
    """Only with `explain=True`."""
