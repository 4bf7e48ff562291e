"""The API and the page of the rounds."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, Field

from game.errors import Refusal
from game.rounds import asking, replying, write_ins
from game.rounds.kinds import ROUNDS, Name
from game.rounds.prompts import Choice
from game.rounds.view import view
from game.web.context import LARGEST_ID, Body, Id, PathId, game_of, limit, reading, writing
from game.web.pages import render
from generation.scenes import LONGEST_WRITE_IN

MOST_CHOICES = 20
MOST_WRITE_INS = 2

router = APIRouter()


class Wish(Body):
    round: Name


class WriteIns(Body):
    written: list[Annotated[str, Field(max_length=LONGEST_WRITE_IN)]] = Field([], max_length=MOST_WRITE_INS)


class Reply(WriteIns):
    # A misspelt "best" must not be taken for "none of these".
    model_config = ConfigDict(extra="forbid")

    values: list[Id] = Field(max_length=MOST_CHOICES)
    best: Id | None = None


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


@router.post("/api/rounds/{round_id}/write-ins")
def try_write_ins(request: Request, round_id: PathId, body: WriteIns) -> list[dict[str, str]]:
    """How Watson understands them. Nothing is stored."""
    readings = _read(request, round_id, body)
    with reading(request) as (tx, _):
        return [
            {"text": each.text} if isinstance(each, Choice) else {"refusal": str(each)}
            for each in write_ins.allowed(tx, readings)
        ]


@router.post("/api/rounds/{round_id}/reply")
def reply(request: Request, round_id: PathId, body: Reply) -> dict[str, Any]:
    readings = _read(request, round_id, body)
    with writing(request) as (tx, player):
        written = write_ins.require(tx, readings)
        replying.reply(tx, player, round_id, replying.Answer(body.values, body.best, written))
        return view(tx, player, round_id)


@router.post("/api/rounds/{round_id}/skip", status_code=204)
def skip(request: Request, round_id: PathId) -> None:
    with writing(request) as (tx, player):
        asking.skip(tx, player, round_id)


def _read(request: Request, round_id: int, body: WriteIns) -> list[Choice | Refusal]:
    with reading(request) as (tx, player):
        typed = write_ins.to_read(asking.require(tx, player, round_id), body.written)
        tuning = tx.in_force.live.tuning
    if typed:
        limit(request, "write-ins by a player", player.id)
    # No transaction is open while Watson reads.
    return write_ins.read(typed, game_of(request).watson.call, tuning)
