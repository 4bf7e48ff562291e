"""`deerstalker export`."""

import sys
from codecs import BOM_UTF8
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from game.cli.opening import opened_database
from game.exporting.formats import Format, Labels
from game.exporting.splits import Split
from nlp_modules.errors import DeerstalkerError

if TYPE_CHECKING:
    from game.exporting.export import Export


def _filter(name: str, text: str, **more: Any) -> Any:
    return typer.Option(name, help=text, rich_help_panel="Which pairs", show_default=False, **more)


def export(
    form: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default what -o suggests, or else jsonl."),
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="PATH", help="Write here, not to stdout.")
    ] = None,
    card: Annotated[Path | None, typer.Option(help="Also write the dataset card here.")] = None,
    title: Annotated[str, typer.Option(help="Of the dataset, for the card and its citation.")] = "",
    author: Annotated[
        list[str] | None,
        typer.Option("--author", "--authors", help="For the same. Repeat it, or part names by ;"),
    ] = None,
    labels: Annotated[
        Labels | None,
        typer.Option(case_sensitive=False, help="Two-way joins neutral and contradiction as not_entailment."),
    ] = None,
    everything: Annotated[bool, _filter("--all", "Every pair, not only settled ones.")] = False,
    collection: Annotated[
        list[str] | None, _filter("--collection", "In this collection. Repeat for more.")
    ] = None,
    module: Annotated[
        list[str] | None, _filter("--module", "With a step by one of these modules: a,b.")
    ] = None,
    min_votes: Annotated[int, _filter("--min-votes", "With at least this many votes.")] = 0,
    min_confidence: Annotated[float, _filter("--min-confidence", "At least this sure, from 0 to 1.")] = 0.0,
    since: Annotated[str | None, _filter("--since", "Made on or after this day.", metavar="DATE")] = None,
    until: Annotated[str | None, _filter("--until", "Made on or before this day.", metavar="DATE")] = None,
    hard: Annotated[bool, _filter("--hard", "Those that Lestrade, an NLI model, gets wrong.")] = False,
    split: Annotated[Split | None, _filter("--split", "In this split.", case_sensitive=False)] = None,
    balance: Annotated[bool, _filter("--balance", "As many of each label, in each split.")] = False,
) -> None:
    """Write the collected data as a dataset."""
    from game.exporting import targets
    from game.exporting.citation import Citation
    from game.exporting.export import snapshot
    from game.exporting.selection import Selection
    from game.settings import load_settings

    target = None if output in (None, "-") else Path(str(output)).expanduser()
    if card and target and card.resolve() == target.resolve():
        raise DeerstalkerError("--card and --output name the same file.")
    citation = Citation.typed(title, author or ())
    selection = Selection(
        everything=everything,
        collections=tuple(collection or ()),
        modules=tuple(name for names in module or () for name in names.split(",") if name.strip()),
        min_votes=min_votes,
        min_confidence=min_confidence,
        labels=labels,
        hard=hard,
        split=split,
        balance=balance,
    ).between(since, until)
    with opened_database() as database:
        for path in filter(None, (target, card)):
            if database.is_stored_in(path):
                raise DeerstalkerError(f"{path} is the game's database. Choose another file.")
        form = targets.format_for(str(output), form) if target else form or Format.JSONL
        if form is Format.HF and target is None:
            raise DeerstalkerError("The hf format is a folder. Name it with -o, or name a .zip file.")
        selection = selection.for_format(form, card=card is not None)
        with snapshot(database, form, selection, load_settings().licence, citation) as data:
            _write(data, target)
            if card:
                from game.exporting.card import card_of

                targets.write_file(card, [card_of(data)])
            typer.echo("\n".join(data.summary()), err=True)
    if target and (caution := targets.misnamed(target, form)):
        typer.echo(caution, err=True)


def _write(data: "Export", target: Path | None) -> None:
    from game.exporting import targets

    if target is None:
        # Programs read a pipe, and only Excel wants the byte order mark.
        sys.stdout.buffer.writelines(chunk.removeprefix(BOM_UTF8) for chunk in data.chunks())
        sys.stdout.flush()
    elif data.format is Format.HF and target.suffix.lower() != ".zip":
        from game.exporting.hub import files

        targets.write_folder(target, files(data))
    else:
        targets.write_file(target, data.chunks(as_csv=target.suffix.lower() == ".csv"))
