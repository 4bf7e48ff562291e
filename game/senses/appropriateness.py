"""How well a sense suits a sentence, and how far two senses compete (Cinková and Vernerová, 2017).

The formula is a reconstruction: for three ratings, their sum less their sample deviation over 3.5.
"""

from collections.abc import Sequence
from math import fsum, sqrt

SCALE = range(1, 8)
RATERS = 3
LOWEST, HIGHEST = RATERS * SCALE[0], RATERS * SCALE[-1]
WIDEST_DEVIATION = 3.5
"""About that of 1, 1 and 7."""


def appropriateness(ratings: Sequence[float], weights: Sequence[float] | None = None) -> float:
    """From 3 to 21 for any number of ratings, since three times their mean stands for the sum.

    A weight is a share of a rater: two ratings that may be one person's have a half each.
    """
    weighed = list(zip(ratings, weights or [1.0] * len(ratings), strict=True))
    raters = fsum(weight for _, weight in weighed)
    mean = fsum(rating * weight for rating, weight in weighed) / raters
    squares = fsum(weight * (rating - mean) ** 2 for rating, weight in weighed)
    # Shares of a voice may add up to less than two raters, which must not blow the deviation up.
    deviation = sqrt(squares / max(raters - 1, 1))
    # With over a hundred raters, one 2 among 1s would cost more than it adds.
    return max(float(LOWEST), RATERS * mean - deviation / WIDEST_DEVIATION)


def rivalry(one: float, other: float) -> float:
    """Of two senses in one sentence, from their appropriateness."""
    return min(one, other)
