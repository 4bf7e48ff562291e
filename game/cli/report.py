"""`deerstalker report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from game.cli.opening import opened_database
from nlp_modules.errors import DeerstalkerError

USUAL_NAME = "deerstalker-report.html"


def report(
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help=f"By default stdout, or at a terminal {USUAL_NAME}."
        ),
    ] = None,
    collection: Annotated[
        list[str] | None, typer.Option(help="Only this collection. Repeat for more.", show_default=False)
    ] = None,
) -> None:
    """Write the research room's figures, charts and pairs as one HTML file that works offline."""
    from game.exporting.targets import write_file
    from game.research.filters import Scope
    from game.research.report import report as made
    from game.settings import load_settings

    output = output or (USUAL_NAME if sys.stdout.isatty() else "-")
    target = Path(output).expanduser()
    with opened_database() as database:
        if database.is_stored_in(target):
            raise DeerstalkerError(f"{target} is the game's database. Choose another file.")
        if target.suffix.lower() not in ("", ".html", ".htm"):
            raise DeerstalkerError(f"A report is HTML, so {target.name} would not open. Name a .html file.")
        html = made(database, Scope(collection=tuple(collection or ())), load_settings().licence)
    if output == "-":
        sys.stdout.buffer.write(html)
        sys.stdout.flush()
    else:
        write_file(target, [html])
        typer.echo(f"Wrote {target}. Open it in a browser.", err=True)
