"""The API and the page of the rounds."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, Field

from game.rounds import asking, replying, write_ins
from game.rounds.kinds import ROUNDS, Name
from game.rounds.view import view
from game.web.context import LARGEST_ID, Body, Id, PathId, game_of, limit, reading, writing
from game.web.pages import render
from generation.scenes import LONGEST_WRITE_IN

MOST_CHOICES = 20
MOST_WRITE_INS = 2

router = APIRouter()


class Wish(Body):
    round: Name


class Reply(Body):
    # A misspelt "best" must not be taken for "none of these".
    model_config = ConfigDict(extra="forbid")

    values: list[Id] = Field(max_length=MOST_CHOICES)
    best: Id | None = None
    written: list[Annotated[str, Field(max_length=LONGEST_WRITE_IN)]] = Field([], max_length=MOST_WRITE_INS)


@router.get("/rounds/{name}", include_in_schema=False)
def round_page(
    request: Request, name: Name, case: Annotated[int | None, Query(ge=0, le=LARGEST_ID)] = None
) -> Response:
    with reading(request) as (_, player):
        return render(request, "rounds/round.html", player, round=ROUNDS[name], case=case)


@router.get("/api/rounds")
def list_rounds(request: Request) -> list[dict[str, Any]]:
    with reading(request) as (tx, player):
        return [
            {
                "name": each.name,
                "title": each.title,
                "rank": each.rank.name,
                "unlocked": each.is_open_at(player.points),
                "on_offer": asking.is_on_offer(tx, player, each.name),
            }
            for each in ROUNDS.values()
        ]


@router.post("/api/rounds")
def open_round(request: Request, body: Wish) -> dict[str, Any]:
    with writing(request) as (tx, player):
        return view(tx, player, asking.ask(tx, player, body.round).id)


@router.get("/api/rounds/{round_id}")
def show_round(request: Request, round_id: PathId) -> dict[str, Any]:
    with reading(request) as (tx, player):
        return view(tx, player, round_id)


@router.post("/api/rounds/{round_id}/reply")
def reply(request: Request, round_id: PathId, body: Reply) -> dict[str, Any]:
    with reading(request) as (tx, player):
        typed = write_ins.to_read(asking.require(tx, player, round_id), body.written)
        tuning = tx.in_force.live.tuning
    if typed:
        limit(request, "write-ins by a player", player.id)
    # No transaction is open while Watson reads.
    written = write_ins.read(typed, game_of(request).watson.call, tuning)
    with writing(request) as (tx, player):
        replying.reply(tx, player, round_id, replying.Answer(body.values, body.best, written))
        return view(tx, player, round_id)


@router.post("/api/rounds/{round_id}/skip", status_code=204)
def skip(request: Request, round_id: PathId) -> None:
    with writing(request) as (tx, player):
        asking.skip(tx, player, round_id)
