"""What a module is: its steps, how their logical relations compose, and the registry that finds it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import IntEnum, StrEnum
from functools import cache
from importlib.metadata import entry_points
from typing import ClassVar, NamedTuple

from nlp_modules.errors import ModuleError
from nlp_modules.language import Language, OwnRules
from nlp_modules.settings import settings_of
from nlp_modules.story import Clause, Story

ENTRY_POINTS = "deerstalker.modules"
LEVELS = range(1, 6)


class Relation(StrEnum):
    """How a new clause stands to the old one, as in natural logic."""

    EQUIVALENT = "equivalent"
    FORWARD = "forward"  # the old entails the new
    REVERSE = "reverse"  # the new entails the old
    NEGATION = "negation"  # exactly one of the two is true
    ALTERNATION = "alternation"  # at most one is
    INDEPENDENT = "independent"

    def then(self, step: "Relation") -> "Relation | None":
        """The story's relation to a clause after one more step, or None if that can no longer be known."""
        return self if step is Relation.EQUIVALENT else _JOIN.get((self, step))


# A story entails, excludes or is independent of each of its clauses, so only those three rows are needed.
_JOIN = {
    (Relation.FORWARD, Relation.FORWARD): Relation.FORWARD,
    (Relation.FORWARD, Relation.NEGATION): Relation.ALTERNATION,
    (Relation.FORWARD, Relation.ALTERNATION): Relation.ALTERNATION,
    (Relation.FORWARD, Relation.REVERSE): Relation.INDEPENDENT,
    (Relation.FORWARD, Relation.INDEPENDENT): Relation.INDEPENDENT,
    (Relation.ALTERNATION, Relation.NEGATION): Relation.FORWARD,
    (Relation.INDEPENDENT, Relation.NEGATION): Relation.INDEPENDENT,
}


class Stage(IntEnum):
    """A chain takes at most one step from each stage, in this order."""

    EXTRACT = 1  # cut a short clause out of the story
    INFER = 2  # say something else
    REPLACE = 3  # change one phrase
    FINISH = 4  # change polarity or word order


class Step(NamedTuple):
    clause: Clause
    relation: Relation
    module: str
    version: str
    rule: str
    """The exact rule or sense behind it."""
    reason: str
    """The step in plain words, for a player."""
    confidence: float
    """How likely a reader is to agree with the relation."""
    within: int
    """If not 0, the new word must be among that many of the masked model's best words for its place."""
    last: bool
    """Nothing may follow: the relation would not survive a negation or another word order."""


class Context(NamedTuple):
    story: Story
    language: Language
    told_on: date | None = None
    own_rules: OwnRules = frozenset()

    def is_source(self, clause: Clause) -> bool:
        """Whether this is one of the story's own clauses, which no module has changed yet."""
        return clause is self.story.clauses[clause.number]


@dataclass(frozen=True)
class Module(ABC):
    """One transformation. A subclass's dataclass fields are its settings: see `settings.py`."""

    name: ClassVar[str]
    summary: ClassVar[str]
    version: ClassVar[str] = "1"
    level: ClassVar[int] = 1
    """The player's level from which it takes part."""
    stage: ClassVar[Stage] = Stage.REPLACE
    starts_from: ClassVar[frozenset[Relation]] = frozenset({Relation.FORWARD})
    """How the story must stand to a clause for the module to be tried on it."""

    @abstractmethod
    def apply(self, clause: Clause, context: Context) -> Iterable[Step]:
        """The steps that can be taken from a clause."""

    def step(
        self,
        clause: Clause,
        relation: Relation,
        rule: str,
        reason: str,
        *,
        confidence: float = 0.9,
        within: int = 0,
        last: bool = False,
    ) -> Step:
        return Step(clause, relation, self.name, self.version, rule, reason, confidence, within, last)


def registry() -> dict[str, type[Module]]:
    """Every installed module that is fit for use, by name."""
    return _installed()[0]


def broken_modules() -> dict[str, str]:
    """Those that cannot be imported or are wrongly declared, each with the cause. They stop nothing."""
    return _installed()[1]


@cache
def _installed() -> tuple[dict[str, type[Module]], dict[str, str]]:
    """The built-in modules come through the same entry points, and keep their names against a plug-in."""
    found: dict[str, type[Module]] = {}
    broken: dict[str, str] = {}
    entries = entry_points(group=ENTRY_POINTS)
    for entry in sorted(entries, key=lambda own: (own.name, not own.value.startswith(f"{__package__}."))):
        try:
            _check(entry.name, module := entry.load())
            if found.setdefault(entry.name, module) is not module:
                raise ModuleError(f"Two modules are named {entry.name!r}; {entry.value} is left out.")
        except ModuleError as error:
            broken[entry.name] = str(error)
        except (Exception, SystemExit) as error:
            broken[entry.name] = f"Module {entry.name!r} ({entry.value}) cannot be imported: {error!r}"
    return found, broken


def _check(name: str, module: object) -> None:
    if not (isinstance(module, type) and issubclass(module, Module)):
        raise ModuleError(f"Module {name!r} must be a subclass of nlp_modules.module.Module, not {module!r}.")
    if getattr(module, "name", None) != name or not hasattr(module, "summary"):
        raise ModuleError(f"{module.__qualname__} needs a summary, and name = {name!r} like its entry point.")
    if module.level not in LEVELS:
        raise ModuleError(f"Module {name!r} has level {module.level!r}; levels run from 1 to {LEVELS[-1]}.")
    if not (isinstance(module.stage, Stage) and isinstance(module.version, str)):
        raise ModuleError(f"Module {name!r} needs a Stage for its stage, and a string for its version.")
    if not set(module.starts_from) <= set(Relation):
        raise ModuleError(f"Module {name!r} must have a set of Relations for starts_from.")
    settings_of(module)  # raises if a field's type cannot be resolved
