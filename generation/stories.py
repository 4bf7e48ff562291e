"""Read stories, one at a time, from any table or from plain text. A bad row does not stop the others."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from generation.tables import MAX_ROW, BadRow, Columns, Entry, InputError, read_table

__all__ = ["MAX_ROW", "STORIES", "BadRow", "InputError", "Row", "read_stories", "story_in"]

STORIES = Columns(
    {
        "text": ("text", "story", "premise", "passage", "paragraph", "sentence", "content", "body"),
        "id": ("id", "story_id", "text_id", "doc_id", "uid"),
    },
    required=("text",),
    prose="text",
)


class Row(NamedTuple):
    line: int
    id: str | int
    """As the file gives it, or else the story's place in the file, from "1"."""
    text: str


def read_stories(file: BinaryIO, name: str = "The input", encoding: str = "utf-8") -> Iterator[Row | BadRow]:
    for place, entry in enumerate(read_table(file, STORIES, name, encoding), 1):
        row = entry if isinstance(entry, BadRow) else story_in(entry)
        yield row._replace(id=str(place)) if isinstance(row, Row) and row.id == "" else row


def story_in(entry: Entry) -> Row | BadRow:
    text, story_id = entry.cells.get("text"), entry.cells.get("id")
    if not isinstance(text, str) or not text:
        return BadRow(
            entry.line, 'The row has nothing in the text column: no string named "text".', entry.part
        )
    if isinstance(story_id, bool) or not isinstance(story_id, str | int | None):
        return BadRow(entry.line, 'The "id" is neither a string nor a whole number.', entry.part)
    return Row(entry.line, "" if story_id is None else story_id, text)
