"""Choose a varied few: different clauses and modules, no near-twins, and a mix of labels."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random

from generation.rank import Candidate
from generation.results import Label

MIX: Mapping[Label, float] = {"entailment": 0.47, "contradiction": 0.265, "neutral": 0.265}
# The same for every label, so that "not" says nothing about the answer.
NEGATIVE_SHARE = 0.2
# Below this a candidate is not worth a player's time, even if the case is short of hypotheses.
LEAST_MERIT = 0.3
# A label gives up its turn when its best candidate is this much poorer than another label's.
GIVE_WAY = 0.5
TWIN_OVERLAP = 0.7


def select(
    candidates: Sequence[Candidate], top: int, seed: str, fits: Callable[[Candidate], bool]
) -> list[Candidate]:
    """`fits` is a costly check, so it is put only to a candidate that is about to be chosen."""
    random = Random(seed)
    # A little noise, so that of equally good rules the first in the file does not always win.
    values = {c.text: c.merit * random.uniform(0.93, 1) for c in candidates if c.merit >= LEAST_MERIT}
    pool = [candidate for candidate in candidates if candidate.text in values]
    chosen: list[Candidate] = []
    counts: Counter[Label] = Counter()
    head_start = {label: random.random() for label in MIX}
    while pool and len(chosen) < top:
        due = max(MIX, key=lambda label: MIX[label] * (len(chosen) + 1) - counts[label] + head_start[label])
        negative = random.random() < NEGATIVE_SHARE

        def value(candidate: Candidate, due: Label = due, negative: bool = negative) -> float:
            turn = 1 if candidate.chain.label == due else GIVE_WAY
            return values[candidate.text] * turn * (1 if candidate.negative == negative else 0.72)

        pool.sort(key=value)
        while pool and not fits(pool[-1]):
            pool.pop()
        if pool:
            chosen.append(pick := pool.pop())
            counts[pick.chain.label] += 1
            for other in pool:
                values[other.text] *= _novelty(other, pick)
    return chosen


def _novelty(candidate: Candidate, chosen: Candidate) -> float:
    """What is left of a candidate's worth once another has been chosen."""
    novelty = 0.93 if candidate.chain.source is chosen.chain.source else 1.0
    for step in candidate.chain.steps:
        for other in chosen.chain.steps:
            if step.module == other.module:
                novelty *= 0.93
                if step.rule == other.rule:
                    novelty *= 0.55 if step.clause == other.clause else 0.9
    if len(candidate.words & chosen.words) > TWIN_OVERLAP * len(candidate.words | chosen.words):
        novelty *= 0.8
    return novelty
