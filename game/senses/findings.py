"""All that is worked out about senses, for the page, the report and the command alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import atanh, sqrt, tanh
from statistics import NormalDist, correlation

from game.dataset.agreement import FEWEST_FOR_INTERVAL, Agreement, agreement
from game.dataset.crowd import Crowd
from game.senses.associations import Associations, associations
from game.senses.evidence import Evidence, Word
from game.senses.inventory import Inventory, inventory
from game.senses.regression import Regression, regression, rows_of
from game.senses.rivals import FEWEST_VOICES, Rated, ratings

FEWEST_SENTENCES = FEWEST_FOR_INTERVAL
"""For a word's alpha, each with two choices or more."""
FEWEST_WORDS = 5
RULES = 6


@dataclass(frozen=True, slots=True)
class WordFindings:
    word: str
    sentences: int
    lacking: int
    """How many more sentences need two choices. Until then there is no `agreement`."""
    agreement: Agreement | None
    inventory: Inventory | None
    associations: Associations | None


@dataclass(frozen=True, slots=True)
class Correlation:
    """Pearson's, over words, of alpha and the share of pairs above the confusion threshold."""

    words: int
    needs: str | None = None
    r: float | None = None
    interval: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Findings:
    words: Sequence[WordFindings]
    """Those with most sentences first."""
    word_count: int
    correlation: Correlation
    rated: Sequence[Rated]
    """The keenest rivalry first."""
    rated_count: int
    raters_lacking: int
    regression: Regression


def findings(
    evidence: Evidence, *, rules: int = RULES, words: int | None = None, sentences: int | None = None
) -> Findings:
    """`words` and `sentences` cut the lists short. The correlation and the regression take everything."""
    answered = sorted(
        ((name, word) for name, word in evidence.items() if word.items),
        key=lambda named: (-len(named[1].items), named[0]),
    )
    found = [
        _of_word(name, word, rules, listed=words is None or place < words)
        for place, (name, word) in enumerate(answered)
    ]
    graded = [ratings(name, word) for name, word in answered]
    rated = sorted(
        (one for each in graded for one in each.rated),
        key=lambda one: (-one.rivals[0].rivalry if one.rivals else 0, one.word, one.item),
    )
    return Findings(
        found[:words],
        len(found),
        correlated(
            [
                (word.agreement.alpha, word.inventory.confusion.share_above)
                for word in found
                if word.agreement and word.agreement.alpha is not None
                if word.inventory and word.inventory.confusion
            ]
        ),
        rated[:sentences],
        len(rated),
        min((each.lacking for each in graded), default=FEWEST_VOICES),
        regression(rows_of(rated)),
    )


def correlated(points: Sequence[tuple[float, float]]) -> Correlation:
    """The interval is Fisher's, at 95%."""
    if (more := FEWEST_WORDS - len(points)) > 0:
        return Correlation(len(points), f"{more} more word{'s' * (more > 1)} with both figures")
    alphas, shares = zip(*points, strict=True)
    if len(set(alphas)) == 1 or len(set(shares)) == 1:
        return Correlation(len(points), "words that differ in both figures")
    r = max(-1.0, min(1.0, correlation(alphas, shares)))
    reach = NormalDist().inv_cdf(0.975) / sqrt(len(points) - 3)
    interval = (tanh(atanh(r) - reach), tanh(atanh(r) + reach)) if abs(r) < 1 else (r, r)
    return Correlation(len(points), None, r, interval)


def _of_word(name: str, word: Word, rules: int, *, listed: bool) -> WordFindings:
    votes = sorted((key, *choice) for key, item in word.items.items() for choice in item.choices.items())
    items, workers, senses = ([vote[column] for vote in votes] for column in range(3))
    # Numbers are ordered as `agreement` orders them, so that its resampling gives the same interval.
    labels = [int(sense) if re.fullmatch("0|[1-9][0-9]{0,8}", sense) else sense for sense in senses]
    crowd = Crowd.of(items, workers, labels)
    lacking = max(0, FEWEST_SENTENCES - sum(len(item.choices) > 1 for item in word.items.values()))
    return WordFindings(
        name,
        len(word.items),
        lacking,
        None if lacking else agreement(crowd),
        inventory(name, word) if listed or not lacking else None,
        associations(crowd, rules) if listed else None,
    )
