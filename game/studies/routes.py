"""What researchers do: run studies, and settle pairs."""

from typing import Annotated, Any

from fastapi import APIRouter, Request
from pydantic import BeforeValidator

from game.dataset import labels
from game.dataset.votes import Verdict
from game.players.roles import Role
from game.web.context import Body, PathId, writing

router = APIRouter()

_BLANK = BeforeValidator(lambda value: None if value == "" else value)
"""A form sends an empty string for what was left out."""


class Ruling(Body):
    label: Annotated[Verdict | None, _BLANK]
    """Null takes a ruling back."""


@router.post("/api/research/pairs/{pair_id}/label")
def settle(request: Request, pair_id: PathId, body: Ruling) -> dict[str, Any]:
    with writing(request, Role.RESEARCHER) as (tx, researcher):
        pair = labels.settle(tx, pair_id, body.label, researcher)
    shown = ("id", "status", "label", "confidence", "distribution", "settled_by")
    return {column: getattr(pair, column) for column in shown}
