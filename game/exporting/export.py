"""The collected data as JSON Lines: pairs with their labels, or the judgments one by one."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from sqlalchemy import case, func, select

from game.dataset.premises import TOLD_ON, premise
from game.dataset.votes import VERDICTS, votes
from game.exporting.formats import Format
from game.storage.database import Record, Tx
from game.storage.tables import judgments, pairs, players, stories

BATCH = 1000
# Legal in JSON, but many readers of lines break at them.
LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}

_WITHHELD = (stories.c.status != "public") | pairs.c.hidden
_LEFT_OUT = case(
    (_WITHHELD, "withheld by moderation"),
    (pairs.c.source == "starter", "model-labelled checks"),
    (pairs.c.status == "open", "still open"),
    (pairs.c.status == "disputed", "disputed"),
    (pairs.c.label == "nonsense", "nonsense"),
)


def lines(tx: Tx, form: Format, *, everything: bool) -> Iterator[str]:
    rows = _judgments(tx, everything) if form is Format.JUDGMENTS else _pairs(tx, everything)
    for row in rows:
        yield json.dumps(row, ensure_ascii=False).translate(LINE_BREAKS) + "\n"


def census(tx: Tx) -> Counter[str | None]:
    """How many pairs a default export leaves out for each reason; under None, how many it holds."""
    reasons = select(_LEFT_OUT.label("reason")).select_from(pairs.join(stories)).subquery()
    counts = tx.all(select(reasons.c.reason, func.count().label("pairs")).group_by(reasons.c.reason))
    return Counter({row.reason: row.pairs for row in counts})


def _pairs(tx: Tx, everything: bool) -> Iterator[dict[str, Any]]:
    chosen = (
        select(pairs, stories.c.text.label("story"), TOLD_ON, stories.c.language, _WITHHELD.label("withheld"))
        .join(stories)
        .order_by(pairs.c.id)
        .limit(BATCH)
    )
    if not everything:
        chosen = chosen.where(_LEFT_OUT.is_(None))
    last = 0
    while batch := tx.all(chosen.where(pairs.c.id > last)):
        last = batch[-1].id
        cast = votes(judgments.c.pair_id, judgments.c.verdict).where(
            judgments.c.pair_id.between(batch[0].id, last)
        )
        by_pair = groupby(tx.all(cast.order_by(judgments.c.pair_id)), key=lambda vote: vote.pair_id)
        counts = {pair_id: Counter(vote.verdict for vote in group) for pair_id, group in by_pair}
        for pair in batch:
            yield _pair(pair, counts.get(pair.id, Counter()))


def _pair(pair: Record, counts: Counter[str]) -> dict[str, Any]:
    return {
        "id": pair.id,
        "story_id": pair.story_id,
        "premise": premise(pair.story, pair.told_on),
        "hypothesis": pair.text,
        "label": pair.label,
        "confidence": pair.confidence and round(pair.confidence, 4),
        "status": pair.status,
        "votes": {verdict: counts[verdict] for verdict in VERDICTS},
        "expected": pair.expected,
        "modules": [step["module"] for step in pair.steps],
        "steps": pair.steps,
        "score": pair.score,
        "source": "model-labelled check" if pair.source == "starter" else pair.source,
        "language": pair.language,
        "lestrade": pair.lestrade,
        "withheld": bool(pair.withheld),
    }


def _judgments(tx: Tx, everything: bool) -> Iterator[dict[str, Any]]:
    cast = votes(judgments.c.pair_id, players.c.pseudonym, judgments.c.verdict, judgments.c.echo)
    if not everything:
        cast = cast.join(pairs, pairs.c.id == judgments.c.pair_id).join(
            stories, stories.c.id == pairs.c.story_id
        )
        cast = cast.where(~_WITHHELD)
    for vote in tx.connection.execute(cast.order_by(judgments.c.id).execution_options(yield_per=BATCH)):
        yield {"item": vote.pair_id, "worker": vote.pseudonym, "label": vote.verdict, "echo": vote.echo}
