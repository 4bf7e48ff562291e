"""One snapshot of the chosen pairs, read a batch at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import log2
from pkgutil import resolve_name
from typing import Any

from sqlalchemy import exists, func, select

from game.dataset.premises import TOLD_ON, premise
from game.dataset.votes import VERDICTS, votes
from game.exporting.census import census
from game.exporting.formats import SPECS, Format, Holds, Labels
from game.exporting.selection import CLASSES, PAIRS, TWO_WAY, WITHHELD, Reason, Selection
from game.exporting.splits import public_family, split_of
from game.play import rewards
from game.storage.database import Database, Record, Tx
from game.storage.tables import collection_pairs, collection_stories, collections, judgments, pairs, stories

BATCH = 500
STALE_AT_A_TIME = 100

Pair = dict[str, Any]
"""One line of the JSON Lines export; the other formats are made from it."""


class Export:
    def __init__(self, tx: Tx, form: Format, selection: Selection, licence: str) -> None:
        self.tx, self.format, self.licence = tx, form, licence
        self.selection = selection.for_format(form).checked(tx)
        self.census = census(tx, self.selection)
        self.classes = CLASSES[self.selection.labels or Labels.THREE_WAY]
        self.remarks: Counter[str] = Counter()
        """What a writer had to do to fit its format, and how often."""

    def chunks(self, *, as_csv: bool = False) -> Iterator[bytes]:
        spec = SPECS[self.format]
        writer = (as_csv and spec.csv_writer) or spec.writer
        written: Iterator[bytes] = resolve_name(f"{__package__}.{writer}")(self)
        return written

    def batches(self) -> Iterator[list[Pair]]:
        selection = self.selection
        chosen = (
            select(
                *(pairs.c[name] for name in _COLUMNS),
                selection.label.label("label"),
                selection.confidence.label("confidence"),
                stories.c.text.label("story"),
                stories.c.family,
                stories.c.language,
                TOLD_ON,
                WITHHELD.label("withheld"),
            )
            .select_from(PAIRS)
            .where(selection.kept)
            .order_by(pairs.c.id)
            .execution_options(yield_per=BATCH)
        )
        keeps = self.census.sieve()
        for found in self.tx.connection.execute(chosen).partitions():
            batch: list[Any] = [
                pair
                for pair in found
                if keeps((split_of(pair.family), pair.label if pair.status == "settled" else None))
            ]
            if batch:
                cast, origins = self._votes(batch), self._origins(batch)
                yield [self._pair(pair, cast[pair.id], origins[pair.id]) for pair in batch]

    def named(self, label: Any) -> Any:
        """A verdict as this export's labels have it."""
        return TWO_WAY.get(label, label) if self.selection.labels is Labels.TWO_WAY else label

    def summary(self) -> list[str]:
        left_out = self.census.left_out
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.most_common()) or "none"
        counts = f" Pairs kept: {self.census.kept:,}. Left out: {reasons}."
        return [
            f"{SPECS[self.format].title}.{'' if self.selection.holds is Holds.REPLIES else counts}",
            *(advice for reason, advice in ADVICE.items() if reason in left_out),
            *(f"{remark}: {count:,}." for remark, count in self.remarks.items()),
        ]

    def _votes(self, batch: Sequence[Record]) -> dict[int, dict[str, int]]:
        cast = (
            votes(judgments.c.pair_id, judgments.c.verdict, func.count())
            .where(judgments.c.pair_id.in_([pair.id for pair in batch]))
            .group_by(judgments.c.pair_id, judgments.c.verdict)
        )
        counts: dict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(VERDICTS, 0))
        found: Sequence[Any] = self.tx.all(cast)
        for pair_id, verdict, count in found:
            counts[pair_id][verdict] = count
        return counts

    def _origins(self, batch: Sequence[Record]) -> dict[int, list[dict[str, Any]]]:
        """Each pair's collections, with the ids that it and its story had in the imported files."""
        its_story = (collection_stories.c.collection_id == collections.c.id) & (
            collection_stories.c.story_id == pairs.c.story_id
        )
        found = (
            select(
                pairs.c.id,
                collections.c.name,
                collection_pairs.c.source_id,
                collection_stories.c.source_id,
                collections.c.licence,
            )
            .select_from(
                pairs.join(collection_pairs).join(collections).outerjoin(collection_stories, its_story)
            )
            .where(pairs.c.id.in_([pair.id for pair in batch]))
            .order_by(collections.c.name)
        )
        origins: dict[int, list[dict[str, Any]]] = defaultdict(list)
        for pair_id, name, own_id, story_id, licence in self.tx.connection.execute(found):
            origins[pair_id].append(
                {"collection": name, "id": own_id, "story_id": story_id, "licence": licence}
            )
        return origins

    def _pair(self, pair: Record, cast: dict[str, int], origins: list[dict[str, Any]]) -> Pair:
        counts = [cast[label] for label in CLASSES[Labels.THREE_WAY]]
        total = sum(counts)
        shares = [count / total for count in counts] if total else None
        return {
            "id": pair.id,
            "story_id": pair.story_id,
            "premise": premise(pair.story, pair.told_on),
            "hypothesis": pair.text,
            "label": pair.label,
            "confidence": _rounded(pair.confidence),
            "status": pair.status,
            "settled_by": (pair.settled_by or "votes") if pair.status == "settled" else None,
            "votes": cast,
            "distribution": pair.distribution
            and dict(zip(VERDICTS, map(_rounded, pair.distribution), strict=True)),
            "label_count": counts,
            "label_dist": shares,
            "entropy": shares and _rounded(sum(share * log2(1 / share) for share in shares if share)),
            "split": split_of(pair.family).value,
            "family": public_family(pair.family),
            "collections": [origin["collection"] for origin in origins],
            "source_ids": origins,
            "source": "model-labelled check" if pair.source == "starter" else pair.source,
            "expected": self.named(pair.expected),
            "modules": [step["module"] for step in pair.steps],
            "steps": pair.steps,
            "score": pair.score,
            "settings_version": pair.rules_version,
            "created": pair.created_at.date().isoformat(),  # the hour could point to a player
            "language": pair.language,
            "lestrade": self.named(pair.lestrade),
            "withheld": bool(pair.withheld),
            "licence": self.licence,
        }


ADVICE = {
    Reason.UNHEARD: "Lestrade gives his opinions while the game is served.",
    Reason.TWO_WAY_ONLY: "Two-way labels would keep the pairs that have no other.",
}
_COLUMNS = (
    *("id", "story_id", "text", "status", "settled_by", "distribution", "source", "expected", "steps"),
    *("score", "rules_version", "created_at", "lestrade"),
)


def gold(pair: Pair) -> str | None:
    """For formats with no status: an unsettled pair's likeliest verdict must not pass for its label."""
    return pair["label"] if pair["status"] == "settled" else None


@contextmanager
def snapshot(database: Database, form: Format, selection: Selection, licence: str) -> Iterator[Export]:
    _weigh_stale(database)
    with database.read() as tx:
        yield Export(tx, form, selection, licence)


def _weigh_stale(database: Database) -> None:
    """A server does this in the background, but there may be none, or it may be behind."""
    with database.read() as tx:
        behind = tx.scalar(select(exists().where(pairs.c.stale)))
    while behind:
        with database.write() as tx:
            behind = rewards.review_stale(tx, STALE_AT_A_TIME)


def _rounded(value: float | None) -> float | None:
    return value and round(value, 4)
