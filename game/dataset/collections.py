"""Collections: a researcher's named sets of stories and pairs."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select

from game.dataset.votes import ARRIVED, arrived
from game.errors import Conflict, NotFound, Refusal
from game.storage.database import Record, Tx
from game.storage.tables import collection_pairs, collection_stories, collections, pairs, stories

LONGEST_NAME = 80


def listed(tx: Tx) -> Sequence[Record]:
    return tx.all(select(collections).where(arrived(collections)).order_by(collections.c.name))


def find(tx: Tx, name: str) -> Record | None:
    """Letter case does not matter."""
    wanted = " ".join(name.split()).casefold()
    return next((found for found in listed(tx) if found.name.casefold() == wanted), None)


def require(tx: Tx, name: str) -> Record:
    if (found := find(tx, name)) is None:
        known = ", ".join(collection.name for collection in listed(tx))
        there = f"There are: {known}." if known else "`deerstalker import` makes one."
        raise NotFound(f"No collection is named {name[:LONGEST_NAME]!r}. {there}")
    return found


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise Refusal(f"A collection's name has 1 to {LONGEST_NAME} printable characters.")
    return name


def create(tx: Tx, name: str, **columns: Any) -> Record:
    name = checked_name(name)
    if name.casefold() in {taken.casefold() for taken in tx.column(select(collections.c.name))}:
        raise Conflict(f"There is a collection named {name!r} already.")
    return tx.get(collections, tx.insert(collections, name=name, created_at=tx.now, **columns))


def summaries(tx: Tx) -> list[dict[str, Any]]:
    """Each collection with its counts. This is a pass over all their pairs."""
    of_story, of_pair = collection_stories.c.collection_id, collection_pairs.c.collection_id
    told = (
        select(of_story, func.count().label("stories"))
        .join(stories)
        .where(arrived(stories))
        .group_by(of_story)
    )
    settled = func.count().filter(pairs.c.status == "settled")
    asked = select(of_pair, func.count(), settled).join(pairs).where(ARRIVED).group_by(of_pair)
    story_counts = {row.collection_id: row.stories for row in tx.all(told)}
    pair_counts = {row[0]: row[1:] for row in tx.all(asked)}
    return [
        {
            "name": collection.name,
            "stories": story_counts.get(collection.id, 0),
            **dict(zip(("pairs", "settled"), pair_counts.get(collection.id, (0, 0)), strict=True)),
            "licence": collection.licence,
            "credit": collection.credit,
        }
        for collection in listed(tx)
    ]
