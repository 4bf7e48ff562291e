"""The table of pairs, a page at a time. A page begins at an id, so the last costs no more than the first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from time import monotonic
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, select, true

from game.dataset.premises import TOLD_ON, premise
from game.dataset.votes import VERDICTS, arrived, votes
from game.exporting.selection import PAIRS, WITHHELD
from game.exporting.splits import split_of
from game.research.filters import Filters, Order
from game.storage.database import Record, Tx
from game.storage.tables import collection_pairs, collections, judgments, pairs, stories

STRETCH = 5000
"""How many ids are searched between two looks at the clock."""

Pair = dict[str, Any]

# An order is one or two parts, each walked by id.
_PARTS: dict[Order, list[ColumnElement[bool]]] = {
    Order.NEWEST: [true()],
    Order.OLDEST: [true()],
    Order.DISPUTED: [pairs.c.status == "disputed", pairs.c.status != "disputed"],
    Order.LABELLED: [pairs.c.label.is_not(None), pairs.c.label.is_(None)],
}


class Page(NamedTuple):
    pairs: list[Pair]
    next: str | None
    """The `after` of the next page."""


def page(tx: Tx, filters: Filters, seconds: float = inf) -> Page:
    """When the `seconds` are spent the page ends early, and `next` says where the search goes on."""
    deadline = monotonic() + seconds
    direction = pairs.c.id if filters.order is Order.OLDEST else pairs.c.id.desc()
    chosen = select(pairs.c.id).select_from(PAIRS).order_by(direction)
    where = filters.conditions(tx)
    found: list[int] = []
    place = filters.after
    for number, (part, first, last) in enumerate(_stretches(tx, filters)):
        if number and monotonic() > deadline:
            return Page(described(tx, found), place)
        stretch = pairs.c.id.between(min(first, last), max(first, last)) & _PARTS[filters.order][part]
        for pair_id in tx.column(chosen.where(stretch, *where).limit(filters.limit + 1 - len(found))):
            if len(found) == filters.limit:
                return Page(described(tx, found), place)
            found.append(pair_id)
            place = f"{part}-{pair_id}"
        place = f"{part}-{last}"
    return Page(described(tx, found), None)


def total(tx: Tx, filters: Filters) -> int:
    return int(tx.scalar(select(func.count()).select_from(PAIRS).where(*filters.conditions(tx))))


def described(tx: Tx, ids: Sequence[int]) -> list[Pair]:
    """These pairs, in this order, with nothing of who wrote or judged them."""
    story = stories.c.text.label("story"), stories.c.family, TOLD_ON, WITHHELD.label("withheld")
    found = {
        row.id: row for row in tx.all(select(pairs, *story).select_from(PAIRS).where(pairs.c.id.in_(ids)))
    }
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    cast = judgments.c["pair_id", "verdict"]
    for row in tx.all(votes(*cast, func.count().label("times")).where(cast[0].in_(ids)).group_by(*cast)):
        tallies[row.pair_id][row.verdict] = row.times
    origins = defaultdict(list)
    members = select(collection_pairs, collections.c.name).join(collections).order_by(collections.c.name)
    for member in tx.all(members.where(collection_pairs.c.pair_id.in_(ids), arrived(collections))):
        origins[member.pair_id].append({"collection": member.name, "id": member.source_id})
    return [_pair(found[each], tallies[each], origins[each]) for each in ids if each in found]


def _stretches(tx: Tx, filters: Filters) -> Iterator[tuple[int, int, int]]:
    """What is left to search, in order: the part, and the first and last id."""
    newest = tx.scalar(select(func.max(pairs.c.id))) or 0
    begun, after = map(int, filters.after.split("-")) if filters.after else (0, None)
    for part in range(begun or 0, len(_PARTS[filters.order])):
        if filters.order is Order.OLDEST:
            ids = range((after or 0) + 1, newest + 1)
        else:
            ids = range(newest if after is None else min(newest, after - 1), 0, -1)
        for start in range(0, len(ids), STRETCH):
            stretch = ids[start : start + STRETCH]
            yield part, stretch[0], stretch[-1]
        after = None


def _pair(pair: Record, tally: Counter[str], origins: list[dict[str, Any]]) -> Pair:
    return {
        "id": pair.id,
        "story_id": pair.story_id,
        "premise": premise(pair.story, pair.told_on),
        "hypothesis": pair.text,
        "label": pair.label,
        "confidence": pair.confidence,
        "status": pair.status,
        "settled_by": (pair.settled_by or "votes") if pair.status == "settled" else None,
        "votes": {verdict: tally[verdict] for verdict in VERDICTS},
        "distribution": pair.distribution and dict(zip(VERDICTS, pair.distribution, strict=True)),
        "gold": pair.gold,
        "gold_source": pair.gold_source,
        "split": split_of(pair.family).value,
        "collections": [origin["collection"] for origin in origins],
        "source_ids": origins,
        "source": pair.source,
        "expected": pair.expected,
        "modules": [step["module"] for step in pair.steps],
        "steps": pair.steps,
        "settings_version": pair.rules_version,
        "created": pair.created_at.date().isoformat(),  # the hour could point to a player
        "lestrade": pair.lestrade,
        "lestrade_confidence": pair.lestrade_confidence,
        "withheld": bool(pair.withheld),
    }
