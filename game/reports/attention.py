"""What an admin should look at now."""

from dataclasses import dataclass

from game.feedback import retirement, statistics
from game.feedback.statistics import Entry
from game.feedback.tables import lessons, parts, totals
from game.moderation import queue
from game.reports.health import WEEK
from game.reports.mishaps import FEW
from game.storage.database import Tx
from generation import glossary
from nlp_modules.module import broken_modules

POOR = 0.7
"""A rule wants attention when even the hopeful end of its agreement is below this."""
LEAST_PAIRS = 3
LOOKED_AT = 500


@dataclass(frozen=True, slots=True)
class Attention:
    worst_rules: list[Entry]
    just_retired: list[Entry]
    stories_to_moderate: int
    pairs_to_moderate: int
    """Both stop at a page of the queue."""
    broken_plugins: dict[str, str]
    live_version: int
    trial_version: int | None


def attention(tx: Tx) -> Attention:
    retired = retirement.shelf(tx, "retired", size=FEW).entries
    return Attention(
        _worst_rules(tx),
        [entry for entry in retired if entry.retired_at and entry.retired_at > tx.now - WEEK],
        len(queue.waiting(tx)),
        len(queue.held_pairs(tx)),
        broken_modules(),
        tx.in_force.live.number,
        tx.in_force.rival.number if tx.in_force.rival else None,
    )


def _worst_rules(tx: Tx) -> list[Entry]:
    """Those that players still meet, and that no admin has pinned."""
    live = tx.in_force.live

    def in_use(name: str) -> bool:
        module, group = glossary.split(name)
        return live.tuning.of(module).on and live.blocked.isdisjoint((name, f"{module}/{group}"))

    poor = statistics.entries().where(
        parts.c.kind == "rule",
        totals.c.judged >= LEAST_PAIRS,
        totals.c.agreed_at_most < POOR,
        lessons.c.rejected.is_not(True),
    )
    found = statistics.listing(tx, poor.order_by(totals.c.agreed_at_most, parts.c.name), size=LOOKED_AT)
    return [entry for entry in found.entries if entry.state != "pinned" and in_use(entry.name)][:FEW]
