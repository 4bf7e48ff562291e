"""Whether a reply agrees with the others': what agreement points are paid for.

Most actions of a checklist are false, so counting equal answers would pay for ticking next to nothing.
The values must instead rise and fall with the others' mean.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import correlation, fmean

from game.rounds.counted import Reply

LEAST_CORRELATION = 0.6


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


def agrees(kind: str, own: Reply, crowd: Sequence[Reply]) -> bool:
    theirs = means(crowd)
    shared = [key for key in own.values if key in theirs]
    if not shared:
        return False
    if kind == "implication":
        return all(abs(own.values[key] - theirs[key]) <= 0.5 for key in shared)
    if kind == "word":
        picked: dict[str | None, float] = defaultdict(float)
        for reply in crowd:
            picked[reply.best] += reply.weight
        if picked[own.best] < max(picked.values()):
            return False
        if own.best is None:  # the ratings are all low, and their order says little
            return True
    mine, usual = [own.values[key] for key in shared], [theirs[key] for key in shared]
    return len(set(mine)) > 1 and len(set(usual)) > 1 and correlation(mine, usual) >= LEAST_CORRELATION
