"""All that a module may ask of a language. Words, tags, word order and inflection stay behind it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from nlp_modules.lexicon import Lexicon, Pos, Sense
from nlp_modules.meanings import Leanings, Sought, WordInUse
from nlp_modules.story import Clause, Phrase, Span, Story
from nlp_modules.words.lexical_sets import Filling, LexicalSets
from nlp_modules.world.when import When

# The modules that have a book of rules, and their books.
BOOKS = {"verb_frames": "frames", "multiword": "multiword"}
# How the names of the rules for light verbs begin, both the listed and the general ones.
LIGHT_VERBS = "light_verbs."
# How the names of the rules that players taught begin. These only add: they never displace another rule.
TAUGHT = "scenes."


class WrittenRule(NamedTuple):
    """A rule that is added to a book for one call, in place of any of its name."""

    book: str
    name: str
    fields: tuple[tuple[str, Any], ...]


OwnRules = frozenset[WrittenRule]


class Consequence(StrEnum):
    """The paper's three types of inference, and two that make the other labels."""

    EQUALITY = "equality"  # the same event in other words
    PARAPHRASE = "paraphrase"
    EFFECT = "effect"
    PRECONDITION = "precondition"
    EXCLUDES = "excludes"
    GUESS = "guess"  # might well be so, but need not


class Inference(NamedTuple):
    clause: Clause
    consequence: Consequence
    rule: str
    confidence: float


class WordSenses(Protocol):
    """Word sense in context. The shares of a word's senses add up to 1, unless raters found none to fit."""

    sets: LexicalSets

    def verb_shares(self, clause: Clause) -> Mapping[str, float]: ...

    def noun_shares(self, phrase: Phrase, clause: Clause) -> Mapping[str, float]: ...

    def lean(self, leanings: Leanings) -> AbstractContextManager[None]:
        """Shift the shares as players' ratings say, within the block and for this thread alone."""

    def shifts(self, lemma: str, pos: Pos) -> Mapping[str, float]:
        """What is being added to each sense's share."""

    def has_frame(self, clause: Clause, sense: Sense) -> bool:
        """Whether the verb, in this sense, takes such phrases as the clause has."""

    def is_usual(self, phrase: Phrase, clause: Clause) -> bool:
        """Whether a subject or object goes with its verb."""


class Predicate(NamedTuple):
    name: str
    multiword: bool
    book: str
    """The book whose rules fire on it."""
    pattern: str
    senses: tuple[str, ...]


class Offer(NamedTuple):
    """A candidate for a scene's checklist."""

    key: str
    source: str
    prospect: str
    """What its source expects of it: "true", "open" or "false"."""


class Scenery(Protocol):
    """What "Picture the scene" needs. An action is known by its key."""

    @property
    def cues(self) -> Mapping[str, str]:
        """Actions, each with the one word that would stand for it in a probe."""

    @property
    def samples(self) -> Sequence[str]:
        """A few scenes of all sorts."""

    def probes(self, sentence: str) -> list[tuple[str, str]]:
        """Texts before and after a blank, which a word for what is going on would fill."""

    def predicate(self, clause: Clause, own: OwnRules) -> Predicate | None: ...

    def wordings(self, story: Story) -> Callable[[Clause], Iterator[str]]:
        """For a clause of the story, sentences that tell it and can be read alone, the best first."""

    def offers(self, story: Story, clause: Clause, predicate: str, own: OwnRules) -> Iterator[Offer]:
        """Each source's best first. The story is the scene's one sentence."""

    def decoys(self, story: Story) -> list[str]:
        """The decoys that have least to do with it."""

    def is_decoy(self, key: str) -> bool: ...

    def repeats(self, key: str, story: Story) -> bool: ...

    def alike(self, key: str, other: str) -> bool:
        """Whether two offers are near-twins."""

    def read(self, text: str) -> str:
        """The key of what a player typed, or raise NoAction."""

    def say(self, key: str) -> str: ...

    def conclusion(self, key: str) -> str:
        """The action as a rule's conclusion."""

    def drawn(self, clause: Clause, key: str, own: OwnRules) -> Iterator[Clause]:
        """What the rules hold to follow from a clause, where it tells of the action."""


class Language(Protocol):
    code: str
    lexicon: Lexicon

    @property
    def senses(self) -> WordSenses: ...

    @property
    def scenery(self) -> Scenery: ...

    def __hash__(self) -> int:
        """Modules keep the tables that they prepare under their language."""

    def analyse(self, text: str, own: OwnRules = frozenset()) -> Story:
        """Parse a text and resolve its pronouns, or raise a StoryError."""

    def locate(self, story: Story) -> list[list[Span | None]]:
        """For each clause, where its verb and then its phrases stand in the text. It may parse anew."""

    def meanings(self, story: Story, sought: Iterable[Sought]) -> list[WordInUse]:
        """Those of the words that a player can be asked about, each with a few senses. It may parse anew."""

    def realise(self, clause: Clause) -> str: ...

    def say(self, phrase: Phrase) -> str: ...

    def fillings(self, story: Story) -> list[Filling]:
        """The subjects and objects of its verbs, for their lexical sets."""

    def say_verb(self, clause: Clause) -> str: ...

    def mark(self, clause: Clause) -> Clause:
        """Work out the monotonicity marks again, after a change."""

    def table(self, name: str) -> Mapping[str, Any]:
        """One of the language's data files."""

    def words(self, name: str) -> frozenset[str]:
        """One of its word lists."""

    def infer(self, book: str, clause: Clause, own: OwnRules = frozenset()) -> Iterator[Inference]:
        """What the rules of one rule book make of a clause."""

    def fits(self, pattern: str, clause: Clause) -> bool:
        """Whether a pattern such as "X buy Y:thing" accounts for all of a clause but its circumstances."""

    def build(self, template: str, like: Clause, **phrases: Phrase) -> Clause | None:
        """A clause from a template such as "X be in Y", in the tense of another."""

    def reorderings(self, clause: Clause) -> Iterator[tuple[str, Clause]]:
        """The other word orders that the language allows, each with its name."""

    def embed(self, clause: Clause, marker: str, host: Clause) -> Phrase | None:
        """A clause as the last phrase of another ("after he left"), unless its pronouns would be unclear."""

    def read_time(self, text: str) -> When | None:
        """A date, a time of day or a length of time, as numbers."""

    def say_time(self, form: str, values: Mapping[str, Any]) -> Phrase:
        """One of the wordings in the table of times, filled with numbers."""

    def negate(self, clause: Clause) -> Clause | None: ...

    def is_whole(self, clause: Clause) -> bool:
        """Whether the verb has all that it needs, after phrases were dropped."""

    def is_adjunct(self, phrase: Phrase, clause: Clause) -> bool:
        """Whether a phrase only adds a circumstance, such as a time, place or manner."""

    def rename(self, phrase: Phrase, noun: str) -> Phrase | None: ...

    def definite(self, phrase: Phrase) -> Phrase: ...

    def trim(self, phrase: Phrase) -> Phrase: ...

    def is_definite(self, phrase: Phrase) -> bool: ...

    def is_quantified(self, phrase: Phrase) -> bool: ...
