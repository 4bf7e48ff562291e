"""JSON Lines, and JSON arrays of objects. Neither is ever held whole."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import TextIO

from pydantic_core import from_json

from generation.tables.lines import Lines, fault
from generation.tables.rows import MAX_ROW, TOO_LONG, BadRow, Columns, Entries, Entry, InputError

TOO_DEEP = "The row has a number too long or nesting too deep to read."
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")


def json_lines(lines: Lines, columns: Columns, encoding: str) -> Entries:
    entry = _namer(columns)
    for number, line in lines:
        if reason := fault(line, encoding):
            yield BadRow(number, reason)
        elif not line.isspace():
            yield _parse(number, line, entry)


def json_array(first: tuple[int, str], text: TextIO, columns: Columns, name: str, encoding: str) -> Entries:
    """After a mistake in an array nobody can tell where the next row begins, so it ends the reading."""
    entry, find_end = _namer(columns), json.JSONDecoder().raw_decode
    (number, buffer), start, last = first, 0, ""
    while True:
        if len(buffer) - start <= MAX_ROW:
            buffer, start = buffer[start:] + text.read(2 * MAX_ROW), 0
        if gap := _BETWEEN_OBJECTS.match(buffer, start)[0]:  # type: ignore[index]
            number, start, last = number + gap.count("\n"), start + len(gap), gap.strip()[-1:] or last
            continue
        if start == len(buffer):
            if first[1].lstrip().startswith("[") and last != "]":
                raise InputError(f"{name} is cut off: its array does not end.")
            return
        try:
            end = find_end(buffer, start)[1]
        except json.JSONDecodeError as error:
            line = number + buffer.count("\n", start, error.pos)
            cut = len(buffer) - start > MAX_ROW and (error.pos - start >= MAX_ROW or "Unterm" in error.msg)
            cause = TOO_LONG if cut else f"It is not JSON: {error.msg}."
            raise InputError(f"{name} cannot be read at line {line}. {cause}") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} cannot be read at line {number}. {TOO_DEEP}") from error
        row = buffer[start:end]
        reason = fault(row, encoding)
        yield BadRow(number, reason) if reason else _parse(number, row, entry)
        number, start, last = number + row.count("\n"), end, ""


def _parse(number: int, row: str, names_of: Callable[[tuple[str, ...]], list[str] | None]) -> Entry | BadRow:
    try:
        value = from_json(row.lstrip("\ufeff"))  # files that were joined keep their marks
    except ValueError as error:
        cause = re.sub(r" at line \d+ column (\d+)", r" (column \1)", str(error))
        deep = "recursion" in cause or "out of range" in cause
        return BadRow(number, TOO_DEEP if deep else f"The row is not JSON: {cause}.")
    if not isinstance(value, dict):
        return BadRow(number, 'The row is not an object, such as {"name": "value"}.')
    names = names_of(tuple(value))
    return Entry(number, value if names is None else dict(zip(names, value.values(), strict=True)))


def _namer(columns: Columns) -> Callable[[tuple[str, ...]], list[str] | None]:
    @lru_cache(maxsize=64)
    def names_of(keys: tuple[str, ...]) -> list[str] | None:
        """None if the keys are the names already."""
        names = columns.name(keys)
        return None if names == list(keys) else names

    return names_of
