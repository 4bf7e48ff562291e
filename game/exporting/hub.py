"""The Hugging Face folder: a Parquet file for each split, and the card."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from game.exporting.card import Card
from game.exporting.export import Export, gold
from game.exporting.records import Pair
from game.exporting.splits import Split
from game.exporting.targets import CARD, DATA

ROW_GROUP = 5000
CHUNK = 1 << 16
NO_LABEL = -1

COLUMNS = {
    "premise": pa.string(),
    "hypothesis": pa.string(),
    "label": pa.int64(),
    "id": pa.int64(),
    "story_id": pa.int64(),
    "family": pa.string(),
    "confidence": pa.float64(),
    "settled_by": pa.string(),
    "label_count": pa.list_(pa.int64()),
    "entropy": pa.float64(),
    "source": pa.string(),
    "modules": pa.list_(pa.string()),
    "collections": pa.list_(pa.string()),
}


def files(export: Export) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each file's name and content."""
    card, digest = Card(export), hashlib.sha256()
    with ExitStack() as stack:
        spools = {split: stack.enter_context(TemporaryFile()) for split in card.splits}
        _write_parquet(export, card, spools)
        for split, spool in spools.items():
            for chunk in _content(spool):
                digest.update(chunk)
            yield DATA[split], _content(spool)
    # `datasets` caches a folder by its name and its card's settings, and would show the last export again.
    yield CARD, iter([card.render(fingerprint=digest.hexdigest()[:16])])


def zipped(export: Export) -> Iterator[bytes]:
    with TemporaryFile() as spool:
        with ZipFile(spool, "w") as archive:
            for name, chunks in files(export):
                with archive.open(name, "w", force_zip64=True) as member:
                    member.writelines(chunks)
        yield from _content(spool)


def _write_parquet(export: Export, card: Card, spools: Mapping[Split, IO[bytes]]) -> None:
    # `datasets` takes the names of the labels from here, with or without the card.
    features = {"label": {"names": export.classes, "_type": "ClassLabel"}}
    schema = pa.schema(COLUMNS, {"huggingface": json.dumps({"info": {"features": features}})})
    numbers = {label: number for number, label in enumerate(export.classes)}
    waiting: dict[Split, list[Pair]] = {split: [] for split in spools}
    with ExitStack() as stack:
        writers = {
            split: stack.enter_context(ParquetWriter(spool, schema)) for split, spool in spools.items()
        }

        def flush(at_least: int) -> None:
            for split, rows in waiting.items():
                if len(rows) >= at_least:
                    writers[split].write_table(pa.Table.from_pylist(rows, schema))
                    rows.clear()

        for batch in export.batches():
            card.count(batch)
            for pair in batch:
                row = {name: pair[name] for name in COLUMNS}
                label = gold(pair)
                row |= {"label": numbers[label]} if label else {"label": NO_LABEL, "confidence": None}
                waiting[pair["split"]].append(row)
            flush(ROW_GROUP)
        flush(1)


def _content(spool: IO[bytes]) -> Iterator[bytes]:
    spool.seek(0)
    while chunk := spool.read(CHUNK):
        yield chunk
