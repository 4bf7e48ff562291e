"""WordNet's verbs, read straight from its files, and which of them are worth a rule."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wordfreq import zipf_frequency

from nlp_modules.language import Consequence

# Rules are for verbs that a player may use and that the common-sense rules may lack.
RAREST, COMMONEST = 2.3, 4.9
# A sense with less of its verb's use is seldom chosen, and then often wrongly.
LEAST_SHARE = 0.35


class Derived(NamedTuple):
    source: str
    verb: str
    sense: str
    pattern: str
    """With {verb} for the verb."""
    conclusions: Mapping[str, Sequence[str]]


class Synset(NamedTuple):
    offset: str
    words: tuple[str, ...]
    links: tuple[tuple[str, str], ...]
    """Each pointer's symbol and the offset of its verb."""


class Verbs:
    """NLTK's reader would take seconds to load all of WordNet, of which only the verbs are needed."""

    def __init__(self, folder: Path) -> None:
        self.synsets = {row[0]: _synset(row) for row in _rows(folder / "data.verb")}
        self._order = {row[0]: row[-int(row[2]) :] for row in _rows(folder / "index.verb")}
        self._by_key: dict[str, Synset] = {}
        self._counts: dict[tuple[str, str], int] = defaultdict(int)
        for key, offset, _, count in _rows(folder / "index.sense"):
            if "%2:" in key:
                self._by_key[key.removesuffix("::")] = self.synsets[offset]
                self._counts[key.partition("%")[0], offset] = int(count)

    def by_key(self, key: str) -> Synset | None:
        return self._by_key.get(key)

    def senses(self, verb: str) -> list[Synset]:
        return [self.synsets[offset] for offset in self._order.get(verb, ())]

    def name(self, synset: Synset) -> str:
        word = synset.words[0]
        return f"{word}.v.{self._order[word].index(synset.offset) + 1:02}"

    def share(self, verb: str, synset: Synset) -> float:
        """Smoothed as in `Lexicon`."""
        offsets = enumerate(self._order.get(verb, ()), 1)
        weights = {offset: self._counts[verb, offset] + 1.5 / rank**1.5 for rank, offset in offsets}
        return float(weights.get(synset.offset, 0) / (sum(weights.values()) or 1))

    def is_wanted(self, verb: str, synset: Synset) -> bool:
        in_range = verb.isalpha() and RAREST <= zipf_frequency(verb, "en") <= COMMONEST
        return in_range and self.share(verb, synset) >= LEAST_SHARE


def conclusions(meaning: Mapping[str, Any], **names: str) -> dict[str, list[str]]:
    """Those of an entry of derivations.toml, with its blanks filled in."""
    kinds = (kind.value for kind in Consequence if kind in meaning)
    return {kind: [text.format(**names) for text in meaning[kind]] for kind in kinds}


def is_excepted(verb: str, meaning: Mapping[str, Any]) -> bool:
    return verb in meaning.get("unless", "").split()


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def _synset(row: list[str]) -> Synset:
    """A row holds counted lists: words in twos, then pointers in fours."""
    pointers = 4 + 2 * int(row[3], 16)
    end = pointers + 1 + 4 * int(row[pointers])
    return Synset(
        row[0],
        tuple(word.lower() for word in row[4:pointers:2]),
        tuple((row[at], row[at + 1]) for at in range(pointers + 1, end, 4) if row[at + 2] == "v"),
    )
