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
    pair: Annotated[
        str, typer.Argument(help="The pair's id in an export, or with --collection in your file.")
    ],
    label: Annotated[Ruling, typer.Argument(case_sensitive=False, help="`none` takes a ruling back.")],
    collection: Annotated[str | None, typer.Option(help="PAIR is its id in this collection's file.")] = None,
    game_id: Annotated[
        bool, typer.Option("--game-id", help="PAIR is the game's id, as in an export.")
    ] = False,
    by: Annotated[str | None, typer.Option(help="The researcher's account, for the record.")] = None,
) -> None:
    """Settle a pair's label yourself. Its judgments stay as they are, and exports say that you did."""
    from game.dataset import labels
    from game.dataset.votes import VERDICTS
    from game.errors import Forbidden, NotFound
    from game.importing.source_ids import pair_meant
    from game.players import accounts
    from game.players.roles import Role
    from game.research.listing import described

    with opened_database() as database, database.write() as tx:
        researcher = accounts.require_named(tx, by) if by else None
        if researcher and not Role.RESEARCHER.admits(researcher.role):
            raise Forbidden(f"{researcher.name} is not a researcher.")
        pair_id = pair_meant(tx, pair, collection=collection, game_id=game_id)
        if not described(tx, [pair_id]):
            raise NotFound(f"There is no pair {pair_id}.")
        now = labels.settle(tx, pair_id, next((name for name in VERDICTS if name == label), None), researcher)
        (shown,) = described(tx, [pair_id])
    source = {"researcher": "a researcher", "import": "its file", None: "the votes"}[now.settled_by]
    stands = f"settled as {now.label} by {source}" if now.status == "settled" else now.status
    homes = (
        f"{each['collection']}, as {each['id']}" if each["id"] else each["collection"]
        for each in shown["source_ids"]
    )
    typer.echo(f"Pair {pair_id} is {stands}.", err=True)
    typer.echo(f"Premise: {shown['premise']}\nHypothesis: {now.text}", err=True)
    typer.echo(f"Collection: {'; '.join(homes) or 'none'}", err=True)
