"""Lesk similarity as Banerjee and Pedersen extend it, and the confusion threshold of Passonneau et al."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import combinations, groupby
from statistics import fmean, stdev
from typing import NamedTuple

FEWEST_SENSES = 3
"""Two senses are one pair, which has no deviation."""
COMPARED = (("own", "own"), ("above", "above"), ("below", "below"), ("above", "own"), ("own", "above"))
_BREAK = ""


class Glosses(NamedTuple):
    own: tuple[str, ...]
    above: tuple[str, ...] = ()
    """Those of its hypernyms, as `below` has its hyponyms'."""
    below: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Likeness:
    one: str
    other: str
    lesk: int


@dataclass(frozen=True, slots=True)
class Confusion:
    pairs: Sequence[Likeness]
    """The most alike first."""
    threshold: float
    above: int
    share_above: float


def overlap(one: Sequence[str], other: Sequence[str], stop: Set[str]) -> int:
    """The longest shared phrase scores its length squared and is struck out, and so on.

    A phrase neither begins nor ends with a function word, nor runs from one gloss into the next.
    """
    return _overlap(_words(one), _words(other), stop)


def confusion(senses: Mapping[str, Glosses], stop: Set[str]) -> Confusion:
    """The threshold is the mean similarity of a word's pairs of senses, plus one sample deviation."""
    words = {
        sense: {part: _words(texts) for part, texts in glosses._asdict().items()}
        for sense, glosses in senses.items()
    }
    pairs = [
        Likeness(one, other, sum(_overlap(words[one][a], words[other][b], stop) for a, b in COMPARED))
        for one, other in combinations(senses, 2)
    ]
    scores = [pair.lesk for pair in pairs]
    threshold = fmean(scores) + stdev(scores)
    above = sum(score > threshold for score in scores)
    return Confusion(sorted(pairs, key=lambda pair: -pair.lesk), threshold, above, above / len(pairs))


def _words(glosses: Sequence[str]) -> list[str]:
    return [word for gloss in glosses for word in (*re.findall(r"\w+(?:['’-]\w+)*", gloss.lower()), _BREAK)]


def _overlap(one: list[str], other: list[str], stop: Set[str]) -> int:
    one, other = sorted((one, other))  # ties then fall alike whichever is given first
    waiting = list(_shared(one, other, stop))
    heapq.heapify(waiting)
    struck: set[int] = set()
    struck_other: set[int] = set()
    score = 0
    while waiting:
        minus, start, shift = heapq.heappop(waiting)
        places = range(start, start - minus)
        free = [place not in struck and place + shift not in struck_other for place in places]
        if all(free):
            score += len(places) ** 2
            struck.update(places)
            struck_other.update(place + shift for place in places)
            continue
        for is_free, run in groupby(zip(places, free, strict=True), lambda pair: pair[1]):
            if is_free and (content := [place for place, _ in run if one[place] not in stop]):
                heapq.heappush(waiting, (content[0] - content[-1] - 1, content[0], shift))
    return score


def _shared(one: list[str], other: list[str], stop: Set[str]) -> Iterator[tuple[int, int, int]]:
    """Each longest shared phrase: minus its length, its start in `one`, and how far on it is in `other`."""
    places = defaultdict(list)
    for place, word in enumerate(other):
        if word != _BREAK and word not in stop:
            places[word].append(place)
    reached: dict[int, int] = {}
    for start, word in enumerate(one):
        for shift in (place - start for place in places.get(word, ())):
            if reached.get(shift, 0) > start:
                continue
            last = end = start
            while one[end] != _BREAK and one[end] == other[end + shift]:
                last = last if one[end] in stop else end
                end += 1
            reached[shift] = end
            yield start - last - 1, start, shift
