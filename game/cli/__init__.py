"""The `deerstalker` command. Each command imports what it needs when it runs, so `--help` is instant."""

import sys

import typer

from game.cli import user
from game.cli.analyse import analyse
from game.cli.export import export
from game.cli.generate import generate, setup
from game.cli.serve import serve
from nlp_modules.errors import DeerstalkerError

app = typer.Typer(
    help="A detective game that builds textual-entailment data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (setup, serve, generate, analyse, export):
    app.command()(command)
app.add_typer(user.app, name="user")


def main() -> None:
    try:
        app()
    except DeerstalkerError as error:
        sys.exit(f"deerstalker: {error}")
