"""What `aggregate` and `agreement` share: reading the file, and drawing tables of figures."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from game.cli.story_runs import literal

if TYPE_CHECKING:
    from game.dataset.vote_files import Skipped, VoteFile

FileArgument = Annotated[
    Path | None,
    typer.Argument(
        help="Judgments with an item, a worker and a label: JSON Lines, CSV, TSV, Excel or Parquet. "
        "With -, standard input; with none, the game's database.",
        show_default=False,
    ),
]


def read_votes(path: Path, *, by: str | None = None, with_gold: bool = False) -> VoteFile:
    from game.dataset.vote_files import VoteFile

    votes = VoteFile(path, by=by, with_gold=with_gold)
    tell_skipped(votes.skipped)
    if votes.echoes:
        tell(f"Votes left out as echoes: {votes.echoes:,}.")
    return votes


def tell(message: object) -> None:
    typer.echo(literal(message).plain, err=True)


def tell_skipped(skipped: Skipped) -> None:
    for row in skipped.first:
        tell(row)
    if skipped.count:
        tell(f"Rows skipped: {skipped.count:,}.")


def tell_repeats(repeats: int) -> None:
    if repeats:
        tell(f"Votes replaced by the same worker's later vote on the same item: {repeats:,}.")


def figures(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """A name in the first column, and figures in the others."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(headings):
        table.add_column(literal(heading), justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(literal, row))
    return table


def stdout() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a label may hold more than the terminal's encoding does
    return Console()
