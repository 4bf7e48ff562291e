"""Text as numbered lines of bounded length, and plain text as paragraphs."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby
from typing import TextIO

from generation.tables.rows import MAX_ROW, TOO_LONG, BadRow, Entries, Entry

Lines = Iterator[tuple[int, str]]

# Bytes that the encoding does not have are read as lone surrogates.
_UNDECODED = re.compile("[\ud800-\udfff]")


def first_line(text: TextIO) -> tuple[int, str]:
    """The first line that is not blank, or its beginning if it is too long. Empty if there is none."""
    number = 1
    while (line := text.readline(MAX_ROW + 1)) and not line.strip():
        number += line.endswith("\n")
    return number, line


def lines_from(first: tuple[int, str], text: TextIO) -> Lines:
    """A line over the limit is cut just past it."""
    for numbered in enumerate(chain([first[1]], iter(partial(text.readline, MAX_ROW + 1), "")), first[0]):
        if len(rest := numbered[1]) > MAX_ROW:
            while rest and not rest.endswith("\n"):
                rest = text.readline(MAX_ROW)
        yield numbered


def not_in(encoding: str) -> str:
    advice = "Save the file as UTF-8. If all that you import has one other encoding, give it with --encoding"
    return f"is not {encoding.upper()} text. {advice}, such as cp1252 or utf-16."


def fault(row: str, encoding: str) -> str | None:
    """Why a row's text cannot be used, if it cannot."""
    if len(row) > MAX_ROW:
        return TOO_LONG
    return f"The row {not_in(encoding)}" if not row.isascii() and _UNDECODED.search(row) else None


def paragraphs(lines: Lines, column: str, encoding: str) -> Entries:
    for blank, paragraph in groupby(lines, key=lambda numbered: not numbered[1].strip()):
        if not blank:
            yield _paragraph(paragraph, column, encoding)


def _paragraph(lines: Lines, column: str, encoding: str) -> Entry | BadRow:
    number, text = next(lines)
    for _, line in lines:
        if len(text) > MAX_ROW:
            break
        text += line
    if reason := fault(text, encoding):
        return BadRow(number, reason + " Leave a blank line between stories." * (reason == TOO_LONG))
    return Entry(number, {column: "\n".join(line.strip() for line in text.strip().split("\n"))})
