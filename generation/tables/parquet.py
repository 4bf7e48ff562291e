"""Parquet. Where Hugging Face has stored the names of numbered labels, the names are given."""

import json
from typing import Any, BinaryIO

import pyarrow as pa
from pyarrow import compute, parquet

from generation.tables.rows import MAX_ROW, TOO_LONG, BadRow, Columns, Entries, Entry, InputError

BATCH = 1024
MOST_UNPACKED = 512 * 2**20
"""Bytes in one row group."""
MOST_IN_A_BATCH = 64 * 2**20


def rows(file: BinaryIO, columns: Columns, name: str) -> Entries:
    try:
        table = parquet.ParquetFile(file)
        schema, facts = table.schema_arrow, table.metadata
        names = columns.name(schema.names)
        if not columns.head(names, name):
            raise columns.missing(name, [names])
        if any(facts.row_group(n).total_byte_size > MOST_UNPACKED for n in range(facts.num_row_groups)):
            raise InputError(f"{name} has a row group of over {MOST_UNPACKED >> 20} MB. Write smaller ones.")
        classes = _class_names(schema)
        # Texts stay packed until they are measured: a small file can repeat a long one a million times.
        texts = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
        table = parquet.ParquetFile(file, read_dictionary=texts, buffer_size=2**20, pre_buffer=False)
        number = 0
        for batch in table.iter_batches(BATCH, use_threads=False):
            sizes = _sizes(batch, texts)
            if sum(sizes) > MOST_IN_A_BATCH:
                raise InputError(f"{name} has rows far over {MAX_ROW:,} characters long after row {number}.")
            values = [_values(batch[column], classes.get(column)) for column in schema.names]
            for size, *cells in zip(sizes, *values, strict=True):
                number += 1
                if size > MAX_ROW:
                    yield BadRow(number, TOO_LONG)
                elif cells.count(None) < len(cells):
                    yield Entry(number, dict(zip(names, cells, strict=True)))
    except (pa.ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
        raise InputError(f"{name} cannot be read as Parquet: {str(error).strip()}") from error


def _sizes(batch: Any, texts: list[str]) -> list[int]:
    sizes = pa.repeat(0, len(batch))
    for column in texts:
        lengths = compute.utf8_length(batch[column].dictionary).take(batch[column].indices)
        sizes = compute.add(sizes, lengths.fill_null(0))
    return list(sizes.to_pylist())


def _values(column: Any, classes: dict[int, str] | None) -> list[Any]:
    values = (column.dictionary_decode() if pa.types.is_dictionary(column.type) else column).to_pylist()
    return [classes.get(value, value) for value in values] if classes else list(values)


def _class_names(schema: Any) -> dict[str, dict[int, str]]:
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {
            column: dict(enumerate(feature["names"]))
            for column, feature in features.items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
        }
    except (TypeError, KeyError, ValueError, AttributeError, RecursionError):
        return {}
