"""What Watson hands back: plain values, light to import and to send between processes."""

from dataclasses import dataclass
from typing import Literal

Label = Literal["entailment", "neutral", "contradiction"]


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
