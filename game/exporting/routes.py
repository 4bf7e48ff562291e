"""The researcher's door: what has been collected, and the export as a download."""

from collections.abc import Iterator
from itertools import islice

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from game.exporting import export
from game.exporting.formats import Format
from game.players.roles import Role
from game.web.context import game_of, reading
from game.web.pages import render

router = APIRouter()


@router.get("/research", include_in_schema=False)
def research_page(request: Request) -> Response:
    with reading(request, Role.RESEARCHER) as (tx, player):
        return render(request, "research.html", player, census=export.census(tx))


@router.get("/api/research/export")
def download(
    request: Request, format: Format = Format.JSONL, everything: bool = Query(False, alias="all")
) -> Response:
    with reading(request, Role.RESEARCHER):
        pass

    def chunks() -> Iterator[str]:
        with game_of(request).database.read() as tx:
            lines = export.lines(tx, format, everything=everything)
            while chunk := "".join(islice(lines, export.BATCH)):
                yield chunk

    name = "judgments" if format is Format.JUDGMENTS else "pairs"
    headers = {"Content-Disposition": f'attachment; filename="deerstalker-{name}.jsonl"'}
    return StreamingResponse(chunks(), media_type="application/jsonl", headers=headers)
