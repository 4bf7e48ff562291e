"""Which sense a word has in its clause: one devours a novel in another sense than a sandwich.

A sense starts from its frequency, and gains or loses by how well the clause's frame, preposition, subject
and object suit what the sense has been seen with. Players' ratings shift the result, after every cache.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from nlp_modules.english.usage import WORDNET_FRAMES, filler, use_in_clause
from nlp_modules.lexicon import CACHED_WORDS, Lexicon, Pos, Sense
from nlp_modules.meanings import Leanings, word_name
from nlp_modules.story import Clause, Phrase
from nlp_modules.words.lexical_sets import LexicalSets, Slot, Use

Vector = NDArray[np.float32]
Vectors = Callable[[str], Vector | None]

# How many sightings the background counts for, against a sense's own.
FRAME_PRIOR, MARKER_PRIOR, FILLER_PRIOR = 10.0, 20.0, 2.0
# The odds of a frame that WordNet does not list for a sense.
UNLISTED_FRAME = 0.25
# Two fillers are alike by exp(SHARPNESS * (cosine - 1)), and by this much more if of one WordNet domain.
SHARPNESS, SAME_DOMAIN = 6.0, 0.15
# What a filler of the sense above counts for.
PARENT_WEIGHT = 0.5
# These and the numbers above were chosen on a tenth of SemCor that the benchmark does not hold out.
WEIGHTS: Mapping[Slot, float] = {"transitive subject": 0.7, "intransitive subject": 1.0, "object": 1.3}
# The verb decides only between those of a noun's senses that have this share without it.
RIVAL_SHARE = 0.2
# A set smaller than this says nothing against a word.
LEAST_SET = 12
MOST_FILLERS = 60

# Modules and rule books keep their tables under the one `Language`, so a call cannot bring a copy of its own.
_LEANINGS: ContextVar[Leanings | None] = ContextVar("leanings", default=None)


class Senses:
    def __init__(self, lexicon: Lexicon, sets: LexicalSets, vectors: Vectors) -> None:
        self._lexicon, self.sets = lexicon, sets
        self._vector = lru_cache(CACHED_WORDS)(vectors)
        self.shares_in = lru_cache(CACHED_WORDS)(self._shares_in)
        self._sense_fillers = lru_cache(256)(self._gather)
        self._is_member = lru_cache(CACHED_WORDS)(self._is_near)
        self._domains = lru_cache(CACHED_WORDS)(self._slot_domains)

    def verb_shares(self, clause: Clause) -> Mapping[str, float]:
        return _shifted(self.shares_in(use_in_clause(clause)), self.shifts(clause.verb.lemma, "v"))

    def noun_shares(self, phrase: Phrase, clause: Clause) -> Mapping[str, float]:
        return _shifted(self._noun_shares(phrase, clause), self.shifts(phrase.head.lemma, "n"))

    @contextmanager
    def lean(self, leanings: Leanings) -> Iterator[None]:
        before = _LEANINGS.set(leanings)
        try:
            yield
        finally:
            _LEANINGS.reset(before)

    def shifts(self, lemma: str, pos: Pos) -> Mapping[str, float]:
        leanings = _LEANINGS.get()
        return leanings.get(word_name(lemma, pos), {}) if leanings else {}

    def _noun_shares(self, phrase: Phrase, clause: Clause) -> Mapping[str, float]:
        """A chicken that is eaten is meat, and one that is fed a bird."""
        senses = self._lexicon.senses(phrase.head.lemma, "n")
        shares = {sense.name: share for sense, share in senses}
        if len(senses) < 2 or senses[1][1] < RIVAL_SHARE or not (slot := _slot_of(phrase, clause)):
            return shares
        rivals = [sense for sense, share in senses if share >= RIVAL_SHARE]
        seen = self._domains(clause.verb.lemma, slot)
        odds = _normalise({sense.name: shares[sense.name] * (seen[sense.domain] + 1) for sense in rivals})
        together = sum(shares[name] for name in odds)
        return shares | {name: odd * together for name, odd in odds.items()}

    def has_frame(self, clause: Clause, sense: Sense) -> bool:
        """Whether WordNet lets the verb stand in this frame in this sense, and the corpus shows it so."""
        use = use_in_clause(clause)
        seen = self.sets.of_sense(sense.name)
        if use.marker and use.marker not in seen.markers.get(use.verb, ()):
            return False
        return _is_listed(use, sense) and use.frame in seen.frames.get(use.verb, ())

    def is_usual(self, phrase: Phrase, clause: Clause) -> bool:
        """Whether a subject or object is in its verb's set, or as near the centre as most that are."""
        slot, word = _slot_of(phrase, clause), filler(phrase)
        return not (slot and word) or self._is_member(clause.verb.lemma, slot, word)

    def _is_near(self, verb: str, slot: Slot, word: str) -> bool:
        members = self.sets.fillers(verb).get(slot, ())
        if len(members) < LEAST_SET or any(member.word == word for member in members):
            return True
        known = [member for member in members[:MOST_FILLERS] if member.distance is not None]
        centre = centroid({member.word: member.frequency for member in known}, self._vector)
        own = distance(word, centre, self._vector)
        return own is not None and sum(own < (member.distance or 0) for member in known) > len(known) / 2

    def _shares_in(self, use: Use) -> Mapping[str, float]:
        senses = self._lexicon.senses(use.verb, "v")
        odds = np.array([share for _, share in senses])
        if len(senses) > 1:
            odds *= self._frame_odds(use, [sense for sense, _ in senses])
            for slot, word in use.fillers.items():
                odds *= self._filler_odds(use.verb, slot, word) ** WEIGHTS[slot]
        return _normalise({sense.name: float(odd) for (sense, _), odd in zip(senses, odds, strict=True)})

    def _frame_odds(self, use: Use, senses: list[Sense]) -> NDArray[np.float64]:
        seen = [self.sets.of_sense(sense.name) for sense in senses]
        listed = [1 if _is_listed(use, sense) else UNLISTED_FRAME for sense in senses]
        frames = _odds(use.frame, [own.frames.get(use.verb, {}) for own in seen], listed, FRAME_PRIOR)
        markers = [own.markers.get(use.verb, {}) for own in seen]
        return frames * _odds(use.marker, markers, [1] * len(senses), MARKER_PRIOR)

    def _filler_odds(self, verb: str, slot: Slot, word: str) -> NDArray[np.float64]:
        """For each sense, how like its fillers the word is, against how like those of all the senses."""
        counts, vectors, domains = self._sense_fillers(verb, slot)
        vector = self._vector(word)
        if vector is None or not domains.size:
            return np.ones(len(counts))
        alike = np.exp(SHARPNESS * (vectors @ vector - 1)) + SAME_DOMAIN * (domains == self._domain(word))
        background = (counts @ alike).sum() / counts.sum()
        odds: NDArray[np.float64] = (counts @ alike / background + FILLER_PRIOR) / (
            counts.sum(1) + FILLER_PRIOR
        )
        return odds

    def _gather(self, verb: str, slot: Slot) -> tuple[NDArray[np.float64], Vector, NDArray[np.str_]]:
        """The counts of fillers by sense, and each filler's vector and domain."""
        sets = [self._with_parents(sense, slot) for sense, _ in self._lexicon.senses(verb, "v")]
        vectors = {word: v for own in sets for word in own if (v := self._vector(word)) is not None}
        places = {word: place for place, word in enumerate(vectors)}
        counts = np.zeros((len(sets), len(places)))
        for row, own in zip(counts, sets, strict=True):
            for word in own.keys() & places.keys():
                row[places[word]] = own[word]
        return counts, np.array(list(vectors.values())), np.array([self._domain(word) for word in vectors])

    def _with_parents(self, sense: Sense, slot: Slot) -> dict[str, float]:
        """Most senses were seen once or never; what can be eaten can probably be gobbled."""
        found: dict[str, float] = {**self.sets.of_sense(sense.name).fillers.get(slot, {})}
        for parent in sense.parents:
            inherited = Counter(self.sets.of_sense(parent).fillers.get(slot, {})).most_common(10)
            for word, _ in inherited:
                found[word] = found.get(word, 0) + PARENT_WEIGHT
        return found

    def _domain(self, word: str) -> str:
        senses = self._lexicon.senses(word, "n")
        return senses[0][0].domain if senses else f"noun.{word.strip('<>')}"

    def _slot_domains(self, verb: str, slot: Slot) -> Counter[str]:
        members = self.sets.fillers(verb).get(slot, ())[:MOST_FILLERS]
        return Counter(self._domain(member.word) for member in members)


def centroid(counts: Mapping[str, int], vectors: Vectors) -> Vector | None:
    found = [count * vector for word, count in counts.items() if (vector := vectors(word)) is not None]
    total: Vector = np.sum(found, axis=0)
    return total / np.linalg.norm(total) if found else None


def distance(word: str, centre: Vector | None, vectors: Vectors) -> float | None:
    vector = vectors(word)
    return None if vector is None or centre is None else max(0.0, 1 - float(vector @ centre))


def unit_vectors(lookup: Callable[[str], object]) -> Vectors:
    """A filler's vector is the mean of its words'; that of a name's type, the type's word's."""

    def vector(word: str) -> Vector | None:
        total: Vector = np.sum([np.asarray(lookup(part)) for part in word.strip("<>").split()], axis=0)
        length = np.linalg.norm(total)
        return total / length if length else None

    return vector


def _is_listed(use: Use, sense: Sense) -> bool:
    return not WORDNET_FRAMES.get(use.frame, set()).isdisjoint(sense.frames.get(use.verb, ()))


def _odds(
    value: str, seen: list[Mapping[str, int]], listed: list[float], prior: float
) -> NDArray[np.float64]:
    """The chance of a value under each sense, smoothed towards its chance under them all."""
    hits = np.array([own.get(value, 0) for own in seen])
    totals = np.array([sum(own.values()) for own in seen])
    overall = (hits.sum() + 1) / (totals.sum() + 3)
    odds: NDArray[np.float64] = (hits + prior * overall * np.array(listed)) / (totals + prior)
    return odds


def _slot_of(phrase: Phrase, clause: Clause) -> Slot | None:
    if phrase.marker or not any(own is phrase for own in clause.phrases):
        return None
    word = filler(phrase)
    return next((slot for slot, own in use_in_clause(clause).fillers.items() if own == word), None)


def _shifted(shares: Mapping[str, float], shifts: Mapping[str, float]) -> Mapping[str, float]:
    """What went to "none of these" stays lost, so the sum may be under 1."""
    if not shifts:
        return shares
    moved = {name: max(0.0, share + shifts.get(name, 0)) for name, share in shares.items()}
    return _normalise(moved) if sum(moved.values()) > 1 else moved


def _normalise(odds: Mapping[str, float]) -> dict[str, float]:
    total = sum(odds.values())
    return {name: odd / total for name, odd in odds.items()}
