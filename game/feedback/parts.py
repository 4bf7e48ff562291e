"""What a hypothesis is made of: modules, their chain, rules and senses."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from generation.origins import SENSE, origin, tidy_name

Kind = Literal["rule", "sense", "module", "chain"]
Learnt = Literal["rule", "sense"]
Order = Literal["agreed", "nonsense", "shown"]
Shelf = Literal["retired", "doubted", "returned", "pinned"]

Step = Mapping[str, str]


class Part(NamedTuple):
    kind: str
    name: str


def suspects_of(step: Step) -> tuple[Part, ...]:
    """A stored step's rule, and then its senses."""
    named = origin(step["module"], step["rule"], step["relation"])
    return Part("rule", named.rule), *(Part("sense", sense) for sense in named.senses)


def parts_of(steps: Sequence[Step]) -> set[Part]:
    modules = [step["module"] for step in steps]
    return {
        *(Part("module", module) for module in modules),
        *([Part("chain", " > ".join(modules))] if modules else []),
        *(part for step in steps for part in suspects_of(step)),
    }


def named(typed: str) -> Part:
    """A name shows its kind, except that a chain of one step is taken for its module."""
    name = tidy_name(typed)
    if SENSE.fullmatch(name.lower()):
        return Part("sense", name.lower())
    return Part("rule" if "/" in name else "chain" if ">" in name else "module", name)
