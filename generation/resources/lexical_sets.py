"""Rebuild the table of lexical sets, which takes a quarter of an hour, after `deerstalker setup`.

python -m generation.resources.lexical_sets [NLTK_DATA]
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import spacy

from generation.resources import Resources, verb_uses
from generation.resources.verb_uses import Sighting
from nlp_modules.english.fillers import measured
from nlp_modules.english.lexicon import LEXICAL_SETS, load_lexicon
from nlp_modules.english.senses import Vectors, unit_vectors

LEAST_USES = 3

Counts = dict[str, dict[str, Counter[str]]]


def write(sightings: Iterable[Sighting], vectors: Vectors, path: Path) -> None:
    with path.open("w", encoding="utf-8") as table:
        for key, value in sorted(_rows(sightings, vectors)):
            table.write(f"{key}\t{json.dumps(value, separators=(',', ':'))}\n")


def _rows(sightings: Iterable[Sighting], vectors: Vectors) -> Iterator[tuple[str, Any]]:
    verbs, fillers, frames, markers = (_counts() for _ in range(4))
    for use, sense, _ in sightings:
        for slot, word in use.fillers.items():
            verbs[use.verb][slot][word] += 1
            fillers[sense][slot][word] += 1
        frames[sense][use.verb][use.frame] += 1
        markers[sense][use.verb][use.marker] += 1
    for verb, slots in verbs.items():
        if sum(words.total() for words in slots.values()) >= LEAST_USES:
            yield verb, {slot: measured(words, vectors) for slot, words in sorted(slots.items())}
    for sense in frames.keys() - {""}:
        yield sense, [fillers[sense], frames[sense], markers[sense]]


def _counts() -> Counts:
    return defaultdict(lambda: defaultdict(Counter))


def main() -> None:
    resources = Resources.at()
    resources.require()
    folder = Path(sys.argv[1]) if sys.argv[1:] else resources.nltk_data
    sentences = chain(verb_uses.tagged(folder), verb_uses.plain(folder))
    found = verb_uses.sightings(verb_uses.parse(sentences, resources.parser), load_lexicon(resources.lexicon))
    write(found, unit_vectors(spacy.load(resources.parser).vocab.get_vector), LEXICAL_SETS)


if __name__ == "__main__":
    main()
