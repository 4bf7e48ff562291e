"""What counts as a vote: a judgment that was not withdrawn, by a player who is not banned."""

from typing import Any, Literal, get_args

from sqlalchemy import Select, exists, select

from game.storage.tables import judgments, players, withdrawals

Verdict = Literal["entailment", "neutral", "contradiction", "nonsense"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


def votes(*columns: Any) -> Select[Any]:
    """Select from the votes, each joined to its player."""
    return (
        select(*columns)
        .select_from(judgments.join(players))
        .where(players.c.state != "banned", ~exists().where(withdrawals.c.judgment_id == judgments.c.id))
    )
