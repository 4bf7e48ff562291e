"""CSV and TSV, as spreadsheets, programs and typists write them."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from generation.tables.lines import Lines, fault
from generation.tables.rows import MAX_ROW, BadRow, Columns, Entries, Entry

DELIMITERS = ",;\t|"
NO_DELIMITER = "\x1f"
GLUE = "index\tsentence1\tsentence2"
"""How a GLUE file begins. Its double quotes are all part of the text."""
MISQUOTED = 'A double quote is out of place. Put quotes around the whole text, and "" for one inside.'

_NUMBERED = re.compile(r"\S{0,100}\d\S{0,100}\t")


class Header(NamedTuple):
    delimiter: str
    names: list[str]
    first: str
    """The first cell, by which the header is known again in files that were joined."""
    quoting: bool


def readings(line: str, columns: Columns) -> Iterator[Header]:
    """The line as a header, under each delimiter."""
    for delimiter in (NO_DELIMITER, *DELIMITERS):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        first = "".join(cells[:1]).strip().lower()
        yield Header(delimiter, columns.name(cells), first, quoting=not line.startswith(GLUE))


def rows(lines: Lines, header: Header, columns: Columns, encoding: str) -> Entries:
    names, delimiter = header.names, header.delimiter
    width = max(index for index, name in enumerate(names, 1) if name)
    for record in _records(lines, header, encoding):
        if isinstance(record, BadRow):
            yield record
            continue
        number, cells = record[0], list(map(str.strip, record[1]))
        if not (content := "".join(cells).strip(DELIMITERS)):
            continue
        if columns.unescape and "'" in content:
            cells = list(map(columns.unescape, cells))
        if len(cells) > width and any(cells[width:]):
            advice = f"Put double quotes around a text that holds {delimiter!r}."
            yield BadRow(number, f"The row has more cells than the header has names. {advice}")
        elif cells[0].lstrip("\ufeff").lower() != header.first or columns.name(cells) != names:
            yield Entry(number, dict(zip(names, cells, strict=False)))


def _records(lines: Lines, header: Header, encoding: str) -> Iterator[tuple[int, list[str]] | BadRow]:
    """Records by their first line. The lines that a stray quote swallowed are read again."""
    delimiter = header.delimiter
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        yield taken[0][1]
        size = len(taken[0][1])
        while numbered := (again.popleft() if again else next(lines, None)):
            taken.append(numbered)
            size += len(numbered[1])
            if size > MAX_ROW or (is_bare_row(taken[0][1]) and is_next_row(numbered[1])):
                raise csv.Error(MISQUOTED)
            yield numbered[1]

    def is_bare_row(line: str) -> bool:
        """Corpora in TSV mostly quote nothing, so there a quote out of place is just text."""
        return delimiter == "\t" and line.count("\t") == len(header.names) - 1

    def is_next_row(line: str) -> bool:
        """A quoted text may well hold one tab, but hardly after a numbered id."""
        return is_bare_row(line) and (len(header.names) > 2 or bool(_NUMBERED.match(line)))

    while numbered := (again.popleft() if again else next(lines, None)):
        number, line = numbered
        if reason := fault(line, encoding):
            yield BadRow(number, reason)
        elif '"' not in line or not header.quoting:
            yield number, line.split(delimiter)
        else:
            taken[:] = [numbered]
            try:
                cells = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True))
            except csv.Error:
                yield (number, line.split(delimiter)) if is_bare_row(line) else BadRow(number, MISQUOTED)
                again.extendleft(reversed(taken[1:]))
            else:
                reason = fault("".join(cells), encoding)
                yield BadRow(number, reason) if reason else (number, cells)
