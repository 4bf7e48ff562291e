"""Moderation: the queue, bans, check pairs and Lestrade's switch."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from game.dataset.votes import Verdict
from game.moderation import queue
from game.play import corrections, mysteries
from game.play.wording import tidy
from game.players.roles import Role
from game.tuning import options
from game.web.context import Body, PathId, reading, writing
from game.web.pages import render

router = APIRouter()


class Check(Body):
    story: str
    """The story's link, or the last part of it."""
    text: str
    label: Verdict


@router.get("/admin/moderation", include_in_schema=False)
def moderation_page(request: Request) -> Response:
    with reading(request, Role.ADMIN) as (tx, player):
        return render(
            request,
            "moderation.html",
            player,
            waiting=queue.waiting(tx),
            held_pairs=queue.held_pairs(tx),
            hidden=queue.hidden(tx),
            banned=queue.banned(tx),
            lestrade=options.lestrade_is_on(tx),
            checks=corrections.admin_checks(tx),
            mysteries=mysteries.all_public(tx),
        )


@router.post("/api/admin/stories/{story_id}/{action}", status_code=204)
def decide_story(request: Request, story_id: PathId, action: Literal["hide", "restore"]) -> None:
    with writing(request, Role.ADMIN) as (tx, _):
        (queue.hide if action == "hide" else queue.restore)(tx, story_id)


@router.post("/api/admin/pairs/{pair_id}/{action}", status_code=204)
def decide_pair(request: Request, pair_id: PathId, action: Literal["hide", "restore"]) -> None:
    with writing(request, Role.ADMIN) as (tx, _):
        queue.hide_pair(tx, pair_id, hidden=action == "hide")


@router.post("/api/admin/players/{player_id}/{action}", status_code=204)
def decide_player(request: Request, player_id: PathId, action: Literal["ban", "unban"]) -> None:
    with writing(request, Role.ADMIN) as (tx, _):
        (queue.ban if action == "ban" else queue.unban)(tx, player_id)


@router.post("/api/admin/lestrade/{state}", status_code=204)
def switch_lestrade(request: Request, state: Literal["on", "off"]) -> None:
    with writing(request, Role.ADMIN) as (tx, _):
        options.switch_lestrade(tx, on=state == "on")


@router.post("/api/admin/checks", status_code=204)
def add_check(request: Request, body: Check) -> None:
    with writing(request, Role.ADMIN) as (tx, _):
        corrections.add_check(tx, tidy(body.story).rpartition("/")[2], body.text, body.label)


@router.delete("/api/admin/checks/{pair_id}", status_code=204)
def drop_check(request: Request, pair_id: PathId) -> None:
    with writing(request, Role.ADMIN) as (tx, _):
        corrections.drop_check(tx, pair_id)
