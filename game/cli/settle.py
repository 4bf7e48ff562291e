"""`deerstalker settle`."""

from enum import StrEnum
from typing import Annotated

import typer

from game.cli.opening import opened_database


class Ruling(StrEnum):
    ENTAILMENT = "entailment"
    NEUTRAL = "neutral"
    CONTRADICTION = "contradiction"
    NONSENSE = "nonsense"
    NONE = "none"


def settle(
    pair: Annotated[int, typer.Argument(min=1, max=2**31 - 1, help="The pair's id, as in an export.")],
    label: Annotated[Ruling, typer.Argument(case_sensitive=False, help="`none` takes a ruling back.")],
    by: Annotated[str | None, typer.Option(help="The researcher's account, for the record.")] = None,
) -> None:
    """Settle a pair's label yourself. Its judgments stay as they are, and exports say that you did."""
    from game.dataset import labels
    from game.dataset.votes import VERDICTS
    from game.errors import Forbidden
    from game.players import accounts
    from game.players.roles import Role

    with opened_database() as database, database.write() as tx:
        researcher = accounts.require_named(tx, by) if by else None
        if researcher and not Role.RESEARCHER.admits(researcher.role):
            raise Forbidden(f"{researcher.name} is not a researcher.")
        now = labels.settle(tx, pair, next((name for name in VERDICTS if name == label), None), researcher)
    source = {"researcher": "a researcher", "import": "its file", None: "the votes"}[now.settled_by]
    stands = f"settled as {now.label} by {source}" if now.status == "settled" else now.status
    typer.echo(f"Pair {pair} is {stands}: {now.text}", err=True)
