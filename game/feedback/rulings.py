"""An admin overrules the votes on a rule or sense.

A *pinned* one never retires. A *restored* one starts afresh: the pairs made so far no longer count
against it, but new ones may retire it again.
"""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import func, select

from game.errors import Conflict, NotFound
from game.feedback.parts import Part
from game.feedback.tables import lessons, parts, rulings
from game.storage.database import Record, Tx
from game.storage.tables import pairs, players

Action = Literal["pin", "unpin", "restore"]
HISTORY = 100


def rule(tx: Tx, part: Part, action: Action, author: Record | None) -> None:
    """`author` is None at the command line, unless an admin is named there."""
    if action != "restore" and (part in pinned(tx)) == (action == "pin"):
        if action == "unpin":
            raise Conflict(f"The {part.kind} {part.name!r} is not pinned.")
        return
    if action != "unpin":  # a pin outlives the stories that the part was used in
        tx.run(lessons.delete().where(lessons.c.part_id == require(tx, part)))
    tx.insert(
        rulings,
        **part._asdict(),
        action=action,
        author_id=author.id if author else None,
        last_pair=tx.scalar(select(func.max(pairs.c.id))) or 0,
        created_at=tx.now,
    )


def require(tx: Tx, part: Part) -> int:
    found = tx.scalar(select(parts.c.id).where(parts.c.kind == part.kind, parts.c.name == part.name))
    if found is None:
        raise NotFound(f"No stored hypothesis was made with the {part.kind} {part.name!r}.")
    return int(found)


def pinned(tx: Tx) -> set[Part]:
    said = tx.all(select(rulings).where(rulings.c.action != "restore").order_by(rulings.c.id))
    latest = {Part(row.kind, row.name): row.action for row in said}
    return {part for part, action in latest.items() if action == "pin"}


def set_aside(tx: Tx) -> dict[Part, float]:
    """For each part that was ruled on, the last pair that does not count against it."""
    restored = tx.all(select(rulings).where(rulings.c.action == "restore").order_by(rulings.c.id))
    last: dict[Part, float] = {Part(row.kind, row.name): row.last_pair for row in restored}
    return last | dict.fromkeys(pinned(tx), float("inf"))


def latest(tx: Tx) -> int:
    return int(tx.scalar(select(func.max(rulings.c.id))) or 0)


def history(tx: Tx) -> Sequence[Record]:
    """Latest first."""
    who = func.coalesce(players.c.name, "player " + func.substr(players.c.pseudonym, 1, 6)).label("author")
    said = select(rulings.c.kind, rulings.c.name, rulings.c.action, who, rulings.c.created_at)
    return tx.all(said.outerjoin(players).order_by(rulings.c.id.desc()).limit(HISTORY))
