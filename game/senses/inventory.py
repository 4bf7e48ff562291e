"""A word's senses, with the glosses that WordNet has around each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from game.errors import TooLarge
from game.senses.evidence import Word
from game.senses.lesk import FEWEST_SENSES, Confusion, Glosses, confusion
from generation import glossary
from nlp_modules.english.data import words
from nlp_modules.lexicon import Sense

MOST_SENSES = 200
KEPT = 256
_TAGGED = re.compile(r"(.+)[-._](n|v|a|j|r|noun|verb|adj|adv)")
_PARTS = {"j": "a", "adj": "a", "adv": "r", "noun": "n", "verb": "v"}


@dataclass(frozen=True, slots=True)
class Inventory:
    glosses: dict[str, str]
    extended: bool
    """Whether WordNet has every sense, so that the glosses above and below them count too."""
    confusion: Confusion | None
    lacking: int
    """How many more senses need a gloss."""


def inventory(name: str, word: Word) -> Inventory:
    """The senses that a file lists, else all of WordNet's for a word like "tell-v", else those rated."""
    known = {sense.name: sense for sense in _in_wordnet(name)}
    if not word.inventory and known and word.glosses.keys() <= known.keys():
        return _compared(tuple((label, sense.gloss, label) for label, sense in known.items()))
    labels = list(word.inventory or word.glosses)
    if len(labels) > MOST_SENSES:
        raise TooLarge(f"{name} has {len(labels):,} senses; the limit is {MOST_SENSES}.")
    by_gloss = {sense.gloss: sense.name for sense in known.values()}
    listed = []
    for label in labels:
        gloss = word.glosses.get(label, "")
        sense = glossary.sense(word.inventory.get(label) or label) or known.get(by_gloss.get(gloss, ""))
        if sense or gloss:
            listed.append((label, gloss or (sense.gloss if sense else ""), sense.name if sense else ""))
    return _compared(tuple(listed))


def _in_wordnet(name: str) -> list[Sense]:
    tagged = _TAGGED.fullmatch(name)
    return glossary.senses(tagged[1].replace("_", " "), _PARTS.get(tagged[2], tagged[2])) if tagged else []


@lru_cache(KEPT)
def _compared(senses: tuple[tuple[str, str, str], ...]) -> Inventory:
    """From each sense's label, gloss and name in WordNet."""
    glosses = {label: gloss for label, gloss, _ in senses}
    # A sense with no neighbours would seem unlike the others for that alone.
    extended = all(name for _, _, name in senses)
    if len(senses) < FEWEST_SENSES:
        return Inventory(glosses, extended, None, FEWEST_SENSES - len(senses))
    compared = {}
    for label, gloss, name in senses:
        sense = glossary.sense(name) if extended else None
        around = (_glosses(sense.parents), _glosses(sense.children)) if sense else ()
        compared[label] = Glosses((gloss,), *around)
    return Inventory(glosses, extended, confusion(compared, words("gloss_stop_words")), 0)


def _glosses(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sense.gloss for sense in map(glossary.sense, names) if sense)
