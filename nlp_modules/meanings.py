"""A word in its sentence, with the few senses that are worth telling apart there. Light to import."""

from collections.abc import Mapping
from typing import NamedTuple

from nlp_modules.lexicon import Pos
from nlp_modules.story import Span

Leanings = Mapping[str, Mapping[str, float]]
"""What to add to the shares of a word's senses: `{"bat-n": {"bat.n.01": -0.3, "bat.n.05": 0.3}}`."""


class Sought(NamedTuple):
    """A word to look for in a story."""

    lemma: str
    pos: Pos
    sense: str = ""
    """The sense that a step named in replacing it: the word's own, or one above or below that."""
    clause: int | None = None
    """Where to look first."""

    @property
    def word(self) -> str:
        return word_name(self.lemma, self.pos)


class Meaning(NamedTuple):
    sense: str
    gloss: str
    """In plain form: "to get by paying for it"."""
    statement: str
    """A verb's gloss as a clause, which may imply another: "you get something by paying for it"."""
    share: float
    """How likely Watson thinks it here, before any rating."""


class Arguments(NamedTuple):
    """What may blur a verb's sense (Cinková and Vernerová 2017). An opaque argument counts as missing."""

    finite: bool
    missing_subject: bool
    missing_object: bool


class WordInUse(NamedTuple):
    word: str
    """As "tell-v"."""
    sentence: str
    span: Span
    """Of the word in the sentence, in code points."""
    meanings: tuple[Meaning, ...]
    """First the one that Watson used."""
    arguments: Arguments | None
    """Only a verb has them."""
    forms: tuple[str, ...]
    """By which to find the word in other stories."""


def word_name(lemma: str, pos: Pos) -> str:
    return f"{lemma}-{pos}"
