"""What Watson has learnt from the votes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from nlp_modules.meanings import Leanings


@dataclass(frozen=True)
class Experience:
    """Keys are the names of an `Origin`: its `rule` or `group` for rules, and its `senses` for senses."""

    rules: Mapping[str, float] = field(default_factory=dict)
    """Reliabilities from 0 to 1: the chance that a hypothesis made with it is sound."""
    senses: Mapping[str, float] = field(default_factory=dict)
    retired_rules: frozenset[str] = frozenset()
    retired_senses: frozenset[str] = frozenset()
    usual: float = 0.85
    """The reliability of what nothing is known of. A step's merit is scaled by its own over this."""
    exploration: float = 0.05
    """On this share of stories, all that is known against a rule or sense is set aside, to try it afresh."""
    leanings: Leanings = field(default_factory=dict)
    """How players' ratings of glosses shift the shares of a word's senses."""
    pinned: frozenset[str] = frozenset()
    """Rules and senses whose steps are never refused by the votes, nor held worse than the untried."""

    def __post_init__(self) -> None:
        if not (0 < self.usual <= 1 and 0 <= self.exploration <= 1):
            raise ValueError("`usual` must be above 0, `exploration` at least 0, and both at most 1.")

    def explores(self, name: str, seed: int) -> bool:
        """Whether the story with this seed is one of those that try the rule or sense."""
        return Random(f"{seed} {name}").random() < self.exploration
