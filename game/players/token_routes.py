"""Make and revoke API tokens."""

from fastapi import APIRouter, Request, Response

from game.errors import Forbidden
from game.players import tokens
from game.players.roles import Role
from game.web.context import Body, bearer, reading, writing
from game.web.pages import render

router = APIRouter()


class Token(Body):
    name: str


@router.get("/research/tokens", include_in_schema=False)
def tokens_page(request: Request) -> Response:
    with reading(request, Role.RESEARCHER) as (tx, player):
        return render(request, "tokens.html", player, tokens=tokens.held_by(tx, player), url=request.base_url)


@router.post("/api/research/tokens")
def issue_token(request: Request, body: Token) -> dict[str, str]:
    with writing(request, Role.RESEARCHER) as (tx, player):
        # Otherwise revoking a leaked token would not be the end of it.
        if bearer(request) is not None:
            raise Forbidden("A token cannot make tokens. Sign in with your password.")
        return {"token": tokens.issue(tx, player, body.name)}


@router.delete("/api/research/tokens", status_code=204)
def revoke_token(request: Request, body: Token) -> None:
    with writing(request, Role.RESEARCHER) as (tx, player):
        tokens.revoke(tx, player, body.name)
