"""How often the likeliest sense of a verb is SemCor's, with and without the lexical sets.

python benchmarks/senses.py [NLTK_DATA]

Every fifth file of SemCor is held out, and the sets are built from the rest and from WordNet's examples.
WordNet's sense frequencies were counted on SemCor, held-out files included, which favours the first row.
"""

import sys
import tempfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

import spacy

from generation.resources import Resources, lexical_sets, verb_uses
from generation.resources.verb_uses import Sighting
from nlp_modules.english.lexicon import load_lexicon
from nlp_modules.english.rules.book import SENSE_SHARE
from nlp_modules.english.senses import Senses, Vectors, unit_vectors
from nlp_modules.lexicon import Lexicon
from nlp_modules.words.lexical_sets import LexicalSets, Use


def held_out(sighting: Sighting) -> bool:
    return sighting.source.startswith("semcor") and zlib.crc32(sighting.source.encode()) % 5 == 0


def report(name: str, shares: Callable[[Use], Mapping[str, float]], tests: list[Sighting]) -> None:
    results = []
    for use, sense, _ in tests:
        best, share = max(shares(use).items(), key=lambda pair: pair[1])
        results.append((best == sense, share >= SENSE_SHARE, bool(use.object)))
    with_object = [right for right, _, has_object in results if has_object]
    sure = [right for right, is_sure, _ in results if is_sure]
    figures = [right for right, _, _ in results], with_object, sure, [is_sure for _, is_sure, _ in results]
    print(f"{name:26}", *(f"{sum(column) / len(column):12.1%}" for column in figures))


def measure(sightings: list[Sighting], lexicon: Lexicon, vectors: Vectors) -> None:
    ambiguous = (one for one in sightings if one.sense and len(lexicon.senses(one.use.verb, "v")) > 1)
    tests = [one for one in ambiguous if held_out(one) and one.use.verb != "be"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sets.tsv")
        lexical_sets.write((one for one in sightings if not held_out(one)), vectors, path)
        senses = Senses(lexicon, LexicalSets(path), vectors)
        print(f"{len(tests):,} uses of ambiguous verbs. Sure: a share of {SENSE_SHARE} or more.")
        print(f"{'':26}", *(f"{title:>12}" for title in ("right", "with object", "when sure", "sure")))
        report("frequencies", lambda use: {s.name: p for s, p in lexicon.senses(use.verb, "v")}, tests)
        report("and frames", lambda use: senses.shares_in(use._replace(subject="", object="")), tests)
        report("and lexical sets", senses.shares_in, tests)


def main() -> None:
    resources = Resources.at()
    resources.require()
    lexicon = load_lexicon(resources.lexicon)
    sentences = verb_uses.tagged(Path(sys.argv[1]) if sys.argv[1:] else resources.nltk_data)
    sightings = list(verb_uses.sightings(verb_uses.parse(sentences, resources.parser), lexicon))
    measure(sightings, lexicon, unit_vectors(spacy.load(resources.parser).vocab.get_vector))


if __name__ == "__main__":
    main()
