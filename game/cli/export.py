"""`deerstalker export`."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from game.exporting.formats import Format
from nlp_modules.errors import DeerstalkerError


def export(
    form: Annotated[Format, typer.Option("--format", help="Pairs, or single judgments.")] = Format.JSONL,
    everything: Annotated[bool, typer.Option("--all", help="Every pair, not only settled ones.")] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to stdout.")] = None,
) -> None:
    """Write the collected data as JSON Lines."""
    from game.exporting.export import census, lines
    from game.settings import load_settings
    from game.storage.database import Database

    database = Database(load_settings().database_url)
    if output is not None and database.is_stored_in(output):
        raise DeerstalkerError(f"{output} is the game's database. Choose another --output.")
    with database.read() as tx:
        encoded = (line.encode() for line in lines(tx, form, everything=everything))
        if output is None:
            sys.stdout.buffer.writelines(encoded)
            sys.stdout.flush()
        else:
            _write(output, encoded)
        if form is Format.JSONL and not everything:
            counts = census(tx)
            kept = counts.pop(None, 0)
            left_out = ", ".join(f"{count} {reason}" for reason, count in counts.most_common()) or "none"
            typer.echo(f"Settled pairs: {kept}. Left out: {left_out}. --all writes every pair.", err=True)
    database.close()


def _write(target: Path, lines: Iterable[bytes]) -> None:
    """Replace a file only once its successor is whole. A pipe or a device is simply written to."""
    try:
        if target.exists() and not target.is_file():
            with target.open("wb") as stream:
                stream.writelines(lines)
            return
        real = target.resolve()
        partial = real.with_name(f".{real.name}.{os.getpid()}.part")
        try:
            with partial.open("wb") as file:
                file.writelines(lines)
            partial.replace(real)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise DeerstalkerError(f"Cannot write {target}: {error.strerror}.") from error
