"""Weigh a pair's votes: is its label settled, disputed or still open?

A *voice* is a vote that can be taken for a different, careful person's. Players from one address
share a single voice until each has proven themselves, and an echo (see `game.play.cases`) has none.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, exists

from game.dataset.aggregation import Vote, distribution, entropy
from game.dataset.votes import VERDICTS, votes
from game.players.standing import Standing, grade, reliability_of, standing_of
from game.storage.database import Record, Tx
from game.storage.tables import grades, judgments, pairs, players
from game.tuning.rules import Rules

MOST_BALLOTS = 25
"""A pair that everyone plays is weighed on its most trusted votes."""

_BALLOTS = (
    votes(
        judgments.c.player_id,
        judgments.c.verdict,
        players.c.origin,
        players.c.tally,
        players.c.trust,
        exists()
        .where(grades.c.pair_id == judgments.c.pair_id, grades.c.player_id == judgments.c.player_id)
        .label("graded"),
    )
    .where(judgments.c.pair_id == bindparam("pair"), ~judgments.c.echo)
    .order_by(players.c.trust.desc(), judgments.c.id)
    .limit(MOST_BALLOTS)
)


@dataclass(frozen=True, slots=True)
class Finding:
    status: str
    label: str | None
    probabilities: list[float]
    voices: int
    proven: int
    """How many proven players gave the label."""

    @property
    def confidence(self) -> float:
        return max(self.probabilities)


def ballots(tx: Tx, pair_id: int) -> Sequence[Record]:
    return tx.all(_BALLOTS, pair=pair_id)


def find(cast: Sequence[Record], rules: Rules) -> Finding:
    heard = [(ballot, standing) for ballot in cast if (standing := standing_of(ballot)).trusted]
    voices = [
        ballot.player_id if standing is Standing.PROVEN else ballot.origin for ballot, standing in heard
    ]
    sharing = Counter(voices)
    weighed = [
        Vote(reliability_of(ballot), VERDICTS.index(ballot.verdict), 1 / sharing[voice])
        for (ballot, _), voice in zip(heard, voices, strict=True)
    ]
    probabilities = distribution(weighed, len(VERDICTS))
    best = probabilities.index(max(probabilities))
    # The model takes every dissent for a slip; five against three is a real disagreement.
    support = round(sum(vote.weight for vote in weighed if vote.label == best), 6)
    agreed = support >= rules.majority * len(sharing) and probabilities[best] >= rules.confidence
    if agreed and len(sharing) >= rules.fewest_voices:
        status = "settled"
    else:
        status = "disputed" if len(sharing) >= rules.most_voices else "open"
    proven = sum(
        standing is Standing.PROVEN and ballot.verdict == VERDICTS[best] for ballot, standing in heard
    )
    return Finding(status, VERDICTS[best] if heard else None, probabilities, len(sharing), proven)


def priority(finding: Finding) -> float:
    """What one more vote is worth: most where it may complete a label, then where least is known."""
    return min(finding.voices, 2) + entropy(finding.probabilities)


def weigh(tx: Tx, pair: Record, cast: Sequence[Record]) -> Finding:
    """Store what the votes now say of a pair, and grade its voters once they can be."""
    finding = find(cast, tx.rules)
    gold, gold_source = _gold(pair, finding, tx.rules)
    wanted = finding.status == "open" and gold is None and not pair.hidden
    tx.update(
        pairs,
        pair.id,
        status=finding.status,
        label=finding.label,
        confidence=finding.confidence if finding.label else None,
        priority=priority(finding) if wanted else 0.0,
        gold=gold,
        gold_source=gold_source,
        stale=False,
    )
    if finding.status == "settled" and gold_source in (None, "consensus"):
        _grade_voters(tx, pair.id, cast)
    return finding


def _gold(pair: Record, finding: Finding, rules: Rules) -> tuple[str | None, str | None]:
    """The answer that makes the pair a check, and where it comes from."""
    overruled = finding.status == "disputed" or (finding.status == "settled" and finding.label != pair.gold)
    # A model labelled the starter checks, so the crowd may overrule them.
    if pair.gold_source == "admin" or (pair.gold_source == "starter" and not overruled):
        return pair.gold, pair.gold_source
    strong = finding.confidence >= rules.check_confidence and finding.proven >= rules.fewest_voices
    return (finding.label, "consensus") if finding.status == "settled" and strong else (None, None)


def _grade_voters(tx: Tx, pair_id: int, cast: Sequence[Record]) -> None:
    """Grade each voter against the others alone, so that nobody vouches for their own answer."""
    for ballot in cast:
        if ballot.graded:
            continue
        others = find([other for other in cast if other is not ballot], tx.rules)
        if others.label and others.proven >= 2 and others.confidence >= tx.rules.confidence:
            before = reliability_of(ballot)
            grade(tx, ballot.player_id, before, pair_id=pair_id, verdict=ballot.verdict, truth=others.label)
