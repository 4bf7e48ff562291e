"""The workbench and the editor of rules. Nothing here writes: a change goes through the settings' preview."""

from functools import partial
from secrets import token_hex
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from game.errors import NotFound, Refusal
from game.players.ranks import RANKS
from game.players.roles import Role
from game.web.context import Body, Id, game_of, reading
from game.web.pages import render
from game.workbench import bench, drawing, examples, rule_book
from game.workbench.paging import paged
from generation import glossary
from generation.results import Study
from generation.tuning import TuningError
from nlp_modules.errors import StoryError

router = APIRouter()

Book = Literal["verb_frames", "multiword"]
Words = Annotated[str, Query(max_length=200)]


class PagedWish(bench.Wish):
    page: int = 1


class RuleToTry(Body):
    rule: dict[str, Any]
    sentence: str = Field(default="", max_length=examples.LONGEST)
    based_on: Id | None = None
    """The version that was live when the editor was opened."""
    new: bool = False
    """It is no edit of the rule of its name, so there must be none."""


@router.get("/admin/workbench", include_in_schema=False)
def workbench_page(request: Request, wish: Annotated[PagedWish, Query()]) -> Response:
    with reading(request, Role.ADMIN) as (tx, admin):
        task, tuning = bench.task(tx, wish), tx.in_force.live.tuning
    levels = [(rank.level, rank.name) for rank in RANKS]
    page = partial(render, request, "workbench/bench.html", admin, task=task, asked=wish, levels=levels)
    if not task.text:
        return page(study=None, problem="")
    try:
        study = _study(request, task)
    except Refusal as refusal:
        return page(refusal.status, study=None, problem=str(refusal))
    attempts = bench.workings_of(study).attempts
    found = bench.chosen(attempts, wish)
    shown, pages = paged(found, wish.page, request.url)
    with reading(request, Role.ADMIN) as (tx, _):
        counted = bench.counted(tx, shown)
    return page(
        study=study,
        counted=counted,
        problem="",
        attempts=shown,
        found=len(found),
        pages=pages,
        bench=bench,
        drawing=drawing,
        editable=partial(rule_book.editable, tuning),
        gloss=partial(glossary.describe_sense, resources=game_of(request).resources),
    )


@router.post("/api/admin/workbench")
def workings(request: Request, wish: bench.Wish) -> dict[str, Any]:
    with reading(request, Role.ADMIN) as (tx, _):
        task = bench.task(tx, wish)
    return bench.record(_study(request, task), task.version, wish)


@router.get("/admin/rules", include_in_schema=False)
def rules_page(request: Request, q: Words = "", module: Book | Literal[""] = "", page: int = 1) -> Response:
    with reading(request, Role.ADMIN) as (tx, admin):
        live = tx.in_force.live
    found = rule_book.search(q, module)
    shown, pages = paged(found, page, request.url)
    lists: dict[str, Any] = {
        "own": rule_book.own(live.tuning),
        "entries": shown,
        "found": len(found),
        "pages": pages,
    }
    return render(request, "workbench/rules.html", admin, live=live, q=q, module=module, **lists)


@router.get("/api/admin/rules")
def rules(request: Request, q: Words = "", module: Book | Literal[""] = "") -> dict[str, Any]:
    with reading(request, Role.ADMIN) as (tx, _):
        own = rule_book.own(tx.in_force.live.tuning)
    built_in = rule_book.search(q, module)
    return {"own": [one.record() for one in own], "built_in": [one.record() for one in built_in]}


@router.get("/admin/rules/edit", include_in_schema=False)
def editor_page(request: Request, module: Book = "verb_frames", name: Words = "") -> Response:
    with reading(request, Role.ADMIN) as (tx, admin):
        live = tx.in_force.live
    entry = rule_book.find(live.tuning, module, name)
    if name and entry is None:
        raise NotFound(f"{module} has no rule {name!r}.")
    values: dict[str, Any] = {
        "entry": entry,
        "module": module,
        "based_on": live.number,
        "fresh_name": f"own.rule-{token_hex(3)}",
        "types": glossary.types(),
    }
    return render(request, "workbench/editor.html", admin, **values)


@router.post("/api/admin/rules/examples")
def try_rule(request: Request, body: RuleToTry) -> dict[str, Any]:
    """A rule that cannot be read is an answer here, not a refusal: it is asked as one types."""
    with reading(request, Role.ADMIN) as (tx, _):
        try:
            rule = examples.checked(body.rule, game_of(request).resources)
            examples.require_unchanged(tx, rule, body.based_on or tx.in_force.live.number)
            former = rule_book.find(tx.in_force.live.tuning, rule.module, rule.name)
            if former and body.new:
                raise TuningError("name", "There is already a rule of this name. Give yours another.")
            options = examples.options(tx, rule)
        except TuningError as error:
            return {"problem": {"field": error.field, "cause": error.cause}, "replaces": None, "examples": []}
        stored = examples.stored_stories(tx, rule)
    tried = examples.tried(rule, body.sentence, stored, partial(game_of(request).watson.call, **options))
    return {"problem": None, "replaces": former and ("own" if former.own else "built-in"), "examples": tried}


def _study(request: Request, task: bench.Task) -> Study:
    try:
        study: Study = game_of(request).watson.call(task.text, **task.options)
    except StoryError as error:  # an admin is told the cause, not what Watson would say to a player
        raise Refusal(str(error)) from None
    return study
