"""`deerstalker report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from game.cli.opening import opened_database
from game.cli.senses import Collections, FilesArgument, read_senses
from nlp_modules.errors import DeerstalkerError

USUAL_NAME = "deerstalker-report.html"


def report(
    files: FilesArgument = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help=f"By default stdout, or at a terminal {USUAL_NAME}."
        ),
    ] = None,
    collection: Collections = None,
    verb: Annotated[
        list[str] | None,
        typer.Option(help="Show this verb's lexical sets. Repeat for more.", show_default="the commonest"),
    ] = None,
) -> None:
    """Write the research room's figures, charts and pairs as one HTML file that works offline.

    Given files, it reports on their word senses instead.
    """
    from game.exporting.targets import write_file

    output = output or (USUAL_NAME if sys.stdout.isatty() else "-")
    target = Path(output).expanduser()
    html = _of_files(target, files, collection, verb) if files else _of_game(target, collection, verb)
    if output == "-":
        sys.stdout.buffer.write(html)
        sys.stdout.flush()
    else:
        write_file(target, [html])
        typer.echo(f"Wrote {target}. Open it in a browser.", err=True)


def _of_game(target: Path, collection: list[str] | None, verbs: list[str] | None) -> bytes:
    from game.research.filters import Scope
    from game.research.report import report as made
    from game.senses.lexical_sets import lemma_of
    from game.settings import load_settings

    with opened_database() as database:
        if database.is_stored_in(target):
            raise DeerstalkerError(f"{target} is the game's database. Choose another file.")
        _require_html(target)
        lemmas = tuple(dict.fromkeys(map(lemma_of, verbs or ())))
        return made(database, Scope(collection=tuple(collection or ())), load_settings().licence, lemmas)


def _of_files(
    target: Path, files: list[Path], collection: list[str] | None, verbs: list[str] | None
) -> bytes:
    from game.research.report import report_on_files

    if verbs:
        raise typer.BadParameter("For a file of stories, use `lexical-sets --input`.", param_hint="--verb")
    if target.resolve() in (file.resolve() for file in files):
        raise DeerstalkerError(f"{target} is one of the files to read. Choose another.")
    _require_html(target)
    return report_on_files(read_senses(files, collection), [file.name for file in files])


def _require_html(target: Path) -> None:
    if target.suffix.lower() not in ("", ".html", ".htm"):
        raise DeerstalkerError(f"A report is HTML, so {target.name} would not open. Name a .html file.")
