"""Read judgments from any table: who gave which label to which item."""

from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from generation.tables import BadRow, Columns, read_table, spelled

JUDGMENTS = Columns(
    {
        "item": ("item", "item_id", "task", "task_id", "pair_id", "pair", "instance_id", "example_id",
                 "question_id", "question", "unit_id", "unit", "hit_id", "uid", "id"),
        "worker": ("worker", "worker_id", "annotator", "annotator_id", "rater", "rater_id", "coder", "judge",
                   "participant", "participant_id", "player", "performer", "user", "user_id"),
        "label": ("label", "verdict", "judgment", "judgement", "answer", "response", "annotation",
                  "rating", "vote"),
    },
    required=("item", "worker", "label"),
)  # fmt: skip


class Judgment(NamedTuple):
    line: int
    item: str
    worker: str
    label: str
    """All three are spelled as text, so that 1 and "1" are the same; letter case is kept."""
    cells: dict[str, Any]
    """The whole row as the file has it, under names in lower case."""


def read_judgments(
    file: BinaryIO, name: str = "The input", encoding: str = "utf-8"
) -> Iterator[Judgment | BadRow]:
    for entry in read_table(file, JUDGMENTS, name, encoding):
        if isinstance(entry, BadRow):
            yield entry
            continue
        line, cells, part = entry
        item, worker, label = (
            spelled(cells.get("item")),
            spelled(cells.get("worker")),
            spelled(cells.get("label")),
        )
        if item and worker and label:
            yield Judgment(line, item, worker, label, cells)
        else:
            yield BadRow(
                line, f"The row has no {'label' if item and worker else 'worker' if item else 'item'}.", part
            )
