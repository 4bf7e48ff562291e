"""Render a page, or a refusal: as JSON under /api, and in Watson's company elsewhere."""

from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from game.players.ranks import RANKS, rank_after, rank_at
from game.storage.database import Record
from game.web.context import game_of

WORDING = {
    "entailment": "Must be true",
    "neutral": "Can’t tell",
    "contradiction": "Can’t be true",
    "nonsense": "Nonsense",
}
HINTS = {
    "entailment": "Follows from the story",
    "neutral": "The story doesn’t say",
    "contradiction": "The story rules it out",
    "nonsense": "Nobody would say it",
}

_templates = Environment(
    loader=PackageLoader("frontend"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(WORDING=WORDING, HINTS=HINTS, RANKS=RANKS, rank_at=rank_at, rank_after=rank_after)


def render(
    request: Request, template: str, player: Record | None, status: int = 200, **values: Any
) -> Response:
    game = game_of(request)
    shared = {"player": player, "path": request.url.path, "licence": game.settings.licence}
    return HTMLResponse(
        _templates.get_template(template).render(rules=game.database.rules, **shared, **values), status
    )


def refuse(request: Request, status: int, message: str) -> Response:
    if request.url.path.startswith(("/api/", "/healthz")):
        return JSONResponse({"detail": message}, status)
    return render(request, "refusal.html", None, status, message=message, sign_in=status == 401)
