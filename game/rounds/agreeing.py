"""Whether a reply agrees with the others': what agreement points are paid for.

Most actions of a checklist are false, so counting equal answers would pay for ticking next to nothing.
The values must instead rise and fall with the others' mean, or be a careful part of what the others ticked.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import correlation, fmean

from game.rounds.counted import Reply

LEAST_CORRELATION = 0.6
FEWEST_CAREFUL = 2
"""One safe tick can be found without picturing anything."""
NEARLY_BEST = 1
"""Between senses that are rated within this many points, the best is a toss of a coin."""


def others(heard: Sequence[Reply], own: Reply) -> list[Reply]:
    """Nobody is borne out by their own guests."""
    return [reply for reply in heard if reply.id != own.id and reply.voice != own.voice]


def means(crowd: Sequence[Reply]) -> dict[str, float]:
    """Each choice's mean value among those who saw it."""
    given = defaultdict(list)
    for reply in crowd:
        for key, value in reply.values.items():
            given[key].append((value, reply.weight))
    return {key: fmean(*zip(*values, strict=True)) for key, values in given.items()}


def is_flat(reply: Reply) -> bool:
    return len(reply.values) > 1 and len(set(reply.values.values())) == 1


def accepts(reply: Reply, sense: str | None) -> bool:
    """Whether this sense, or none, is the reply's best or as good as that."""
    if sense is None or reply.best is None:
        return sense == reply.best
    return reply.values.get(sense, 0) >= reply.values[reply.best] - NEARLY_BEST


def agrees(kind: str, own: Reply, crowd: Sequence[Reply]) -> bool:
    theirs = means(crowd)
    shared = [key for key in own.values if key in theirs]
    if not shared:
        return False
    if kind == "implication":
        return all(abs(own.values[key] - theirs[key]) <= 0.5 for key in shared)
    if kind == "scene":
        ticked = [theirs[key] for key in shared if own.values[key]]
        if len(ticked) < min(FEWEST_CAREFUL, sum(theirs[key] >= 0.5 for key in shared)):
            return False
        if len(ticked) >= FEWEST_CAREFUL and min(ticked) >= 0.5:
            return True
    if kind == "word":
        picked: dict[str | None, float] = defaultdict(float)
        for reply in crowd:
            picked[reply.best] += reply.weight
        if sum(reply.weight for reply in crowd if accepts(reply, own.best)) < max(picked.values()):
            return False
        if own.best is None:  # the ratings are all low, and their order says little
            return True
    mine, usual = [own.values[key] for key in shared], [theirs[key] for key in shared]
    return len(set(mine)) > 1 and len(set(usual)) > 1 and correlation(mine, usual) >= LEAST_CORRELATION
