"""Crowds to measure aggregation on: public ones, and invented ones whose truth is known."""

import json
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from game.dataset.crowd import Crowd

DATA = Path(__file__).parents[2] / "shared" / "data"

Votes = list[tuple[Any, Any, Any]]
Truth = dict[Any, Any]


def crowd_of(votes: Votes) -> Crowd:
    return Crowd.of(*([vote[place] for vote in votes] for place in range(3)))


def rows(name: str) -> list[dict[str, Any]]:
    with (DATA / f"{name}.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def published(name: str) -> Votes:
    return [(row["item"], row["worker"], row["label"]) for row in rows(name)]


def gold(name: str) -> Truth:
    return {row["item"]: row["label"] for row in rows(f"{name}-gold")}


def few(votes: Votes, most: int, seed: int | None = None) -> Votes:
    """Some votes of each item: the first, or with a seed any."""
    by_item = defaultdict(list)
    for vote in votes if seed is None else random.Random(seed).sample(votes, len(votes)):
        by_item[vote[0]].append(vote)
    return [vote for cast in by_item.values() for vote in cast[:most]]


def invented(
    items: int,
    workers: int,
    votes_an_item: int,
    shares: Sequence[float],
    *,
    accuracy: tuple[float, float] = (0.6, 0.95),
    spammers: float = 0.0,
    seed: int = 0,
) -> tuple[Votes, Truth]:
    """Each worker's accuracy is drawn from a range. Half of the spammers guess, and half repeat one label."""
    rng, labels = np.random.default_rng(seed), len(shares)
    truth = rng.choice(labels, items, p=np.divide(shares, sum(shares)))
    item = np.repeat(np.arange(items), votes_an_item)
    worker = np.concatenate([rng.choice(workers, votes_an_item, replace=False) for _ in range(items)])
    slips = rng.random(len(item)) > rng.uniform(*accuracy, workers)[worker]
    label = (truth[item] + slips * rng.integers(1, labels, len(item))) % labels
    kind = rng.random(workers)[worker]
    label = np.where(kind < spammers, rng.integers(labels, size=workers)[worker], label)
    label = np.where(kind < spammers / 2, rng.integers(labels, size=len(item)), label)
    return list(zip(item.tolist(), worker.tolist(), label.tolist(), strict=True)), dict(
        enumerate(truth.tolist())
    )
