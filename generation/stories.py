"""Read stories, one at a time, from JSON Lines, CSV or plain text. A bad row does not stop the others."""

import csv
import io
import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, groupby, islice
from pathlib import PurePath
from typing import BinaryIO, NamedTuple, TextIO

from nlp_modules.errors import DeerstalkerError

MAX_ROW = 100_000
"""Characters in a line, or in a paragraph of plain text. More is never held in memory."""
HEADER_WITHIN = 20
"""Lines, from the first that is not blank."""

DELIMITERS = ",;\t|"
NO_DELIMITER = "\x1f"
TOO_LONG = f"The row is over {MAX_ROW:,} characters long."
NOT_UTF8 = "is not UTF-8 text. Save the file as UTF-8."
# Bytes that are not UTF-8 are read as lone surrogates.
_UNDECODED = re.compile("[\ud800-\udfff]")


class InputError(DeerstalkerError):
    """A whole file of stories cannot be read."""


class Row(NamedTuple):
    line: int
    id: str | int
    """As the file gives it, or else the story's place in the file, from "1"."""
    text: str


class BadRow(NamedTuple):
    line: int
    reason: str


Lines = Iterator[tuple[int, str]]
Rows = Iterator[Row | BadRow]


def read_stories(file: BinaryIO, name: str = "The input") -> Rows:
    """The ending of `name` gives the format; failing that, the first lines do."""
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape") as text:
        for place, row in enumerate(_rows(_lines(text), name), 1):
            if isinstance(row, BadRow):
                yield row
            elif _UNDECODED.search(f"{row.id}{row.text}"):
                yield BadRow(row.line, f"The row {NOT_UTF8}")
            else:
                yield row._replace(id=str(place)) if row.id == "" else row


def _lines(text: TextIO) -> Lines:
    """Numbered lines from the first that is not blank. One over the limit is cut just past it."""
    started = False
    for number, line in enumerate(iter(lambda: text.readline(MAX_ROW + 1), ""), 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(MAX_ROW) if len(line) > MAX_ROW else ""
        if started := started or bool(line.strip()):
            yield number, line


def _rows(lines: Lines, name: str) -> Rows:
    head = list(islice(lines, 1))
    if not head:
        return iter(())
    first = head[0][1].strip()
    suffix = PurePath(name).suffix.lower()
    if "\0" in first.rstrip("\0"):  # UTF-16, or a spreadsheet's own format
        raise InputError(f"{name} {NOT_UTF8}")
    if re.match(r'\[\s*([{"]|$)|\{$', first):
        raise InputError(f'{name} is a JSON document, not JSON Lines. Write one {{"text": ...}} a line.')
    if suffix in (".jsonl", ".ndjson", ".json") or first.startswith("{"):
        return (_json_row(*numbered) for numbered in chain(head, lines) if numbered[1].strip())

    tabular = suffix in (".csv", ".tsv")
    head += islice(lines, HEADER_WITHIN - 1)
    for index, (_, line) in enumerate(head):
        if header := _header(line, expected=tabular):
            if header.columns.count("text") > 1 or header.columns.count("id") > 1:
                raise InputError(f"{name} has two columns named text, or two named id. Rename one.")
            return _table_rows(chain(head[index + 1 :], lines), header)
    if tabular:
        raise InputError(f"{name} has no column named text in its first {HEADER_WITHIN} lines. Add a header.")
    return _paragraphs(chain(head, lines))


def _json_row(number: int, line: str) -> Row | BadRow:
    if len(line) > MAX_ROW:
        return BadRow(number, TOO_LONG)
    try:
        value = json.loads(line.lstrip("\ufeff"))  # files that were joined keep their marks
    except json.JSONDecodeError as error:
        return BadRow(number, f"The row is not JSON: {error.msg} (column {error.pos + 1}).")
    except (ValueError, RecursionError):
        return BadRow(number, "The row has a number too long or nesting too deep to read.")
    fields = {key.strip().lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
    text, story_id = fields.get("text"), fields.get("id")
    if not isinstance(text, str):
        return BadRow(number, 'The row is not an object with a string named "text".')
    if isinstance(story_id, bool) or not isinstance(story_id, str | int | None):
        return BadRow(number, 'The "id" is neither a string nor a whole number.')
    return Row(number, "" if story_id is None else story_id, text)


class _Header(NamedTuple):
    delimiter: str
    columns: list[str]


def _header(line: str, *, expected: bool) -> _Header | None:
    for delimiter in (NO_DELIMITER, *DELIMITERS):
        columns = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        # In what may be plain text, "He sent a letter, text, and fax" must not pass for a header.
        if "text" in columns and (expected or "id" in columns or not any(" " in name for name in columns)):
            return _Header(delimiter, columns)
    return None


def _names(cells: list[str]) -> list[str]:
    return [cell.lstrip("\ufeff").strip().lower() for cell in cells]


def _table_rows(lines: Lines, header: _Header) -> Rows:
    width = max(index for index, name in enumerate(header.columns, 1) if name)
    for record in _records(lines, header.delimiter):
        if isinstance(record, BadRow):
            yield record
            continue
        number, cells = record[0], [cell.strip() for cell in record[1]]
        if not "".join(cells).strip(DELIMITERS) or _names(cells) == header.columns:
            continue
        fields = dict(zip(header.columns, cells, strict=False))
        if any(cells[width:]):
            advice = f"Put double quotes around a text that holds {header.delimiter!r}."
            yield BadRow(number, f"The row has more cells than the header has names. {advice}")
        elif not fields.get("text"):
            yield BadRow(number, "The row has nothing in the text column.")
        else:
            yield Row(number, fields.get("id", ""), fields["text"])


def _records(lines: Lines, delimiter: str) -> Iterator[tuple[int, list[str]] | BadRow]:
    """CSV records by their first line. The lines that a stray quote swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        while numbered := (again.popleft() if again else next(lines, None)):
            taken.append(numbered)
            if (size := size + len(numbered[1])) > MAX_ROW:
                raise csv.Error(TOO_LONG)
            yield numbered[1]

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True), None)
        except csv.Error:
            number, line = taken[0]
            quoting = (
                'A double quote is out of place. Put quotes around the whole text, and "" for one inside.'
            )
            yield BadRow(number, TOO_LONG if len(line) > MAX_ROW else quoting)
            again.extendleft(reversed(taken[1:]))
            continue
        if cells is None:
            return
        yield taken[0][0], cells


def _paragraphs(lines: Lines) -> Rows:
    for blank, paragraph in groupby(lines, key=lambda numbered: not numbered[1].strip()):
        if not blank:
            yield _paragraph(paragraph)


def _paragraph(lines: Lines) -> Row | BadRow:
    number, text = next(lines)
    for _, line in lines:
        if len(text) > MAX_ROW:
            break
        text += line
    if len(text) > MAX_ROW:
        return BadRow(number, f"{TOO_LONG} Leave a blank line between stories.")
    return Row(number, "", "\n".join(line.strip() for line in text.strip().split("\n")))
