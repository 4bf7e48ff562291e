"""Pairs as a file gives them: checked, with repeats set apart, and waiting to be stored."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from game.importing.cells import Unusable, id_in, key_of, text_in
from game.importing.orders import Report
from game.importing.provenance import Provenance, provenance_in
from game.importing.spellings import Spellings
from game.importing.spool import Spool
from generation.tables import BadRow, Columns, Entry

LONGEST_PREMISE = 20_000
LONGEST_HYPOTHESIS = 2_000
BATCH = 400

TEXTS = {
    "premise": ("premise", "sentence1", "sentence_a", "text1", "text_a", "s1", "t", "context", "text",
                "story", "passage"),
    "hypothesis": ("hypothesis", "sentence2", "sentence_b", "text2", "text_b", "s2", "h", "claim",
                   "statement"),
}  # fmt: skip
PAIRS = Columns(
    TEXTS
    | {
        "label": ("gold_label", "label_text", "label_name", "label", "entailment_judgment",
                  "entailment_label", "entailment", "value", "gold", "verdict", "relation", "class",
                  "labels", "answer"),
        "id": ("id", "pair_id", "item", "item_id", "uid", "guid", "idx", "index"),
    },
    required=("premise", "hypothesis"),
)  # fmt: skip


class PairRow(NamedTuple):
    line: int
    part: str
    premise: str
    hypothesis: str
    label: str = ""
    """As `Spellings.hear` gave it."""
    source_id: str | None = None
    provenance: Provenance | None = None

    def remark(self, reason: str) -> BadRow:
        return BadRow(self.line, reason, self.part)


def texts_in(cells: dict[str, Any]) -> tuple[str, str]:
    return text_in(cells, "premise", LONGEST_PREMISE), text_in(cells, "hypothesis", LONGEST_HYPOTHESIS)


def pair_in(entry: Entry, spellings: Spellings | None) -> PairRow:
    """With no `spellings` the label is left out."""
    cells = entry.cells
    texts, source_id, provenance = texts_in(cells), id_in(cells, "id"), provenance_in(cells)
    label = spellings.hear(cells.get("label")) if spellings else ""
    return PairRow(entry.line, entry.part, *texts, label, source_id, provenance)


class PairRows:
    def __init__(self, spellings: Spellings, report: Report) -> None:
        self.spellings, self.report = spellings, report
        self.firsts: Spool[PairRow] = Spool()
        self.repeats: Spool[PairRow] = Spool()
        """Rows that give an earlier pair another id."""
        self._lines: Spool[int] = Spool()

    def add(self, row: PairRow) -> bool:
        """Return whether the file has not had this pair before."""
        key = key_of(row.premise, row.hypothesis)
        earlier = self.firsts.add(key, row)
        if earlier is None:
            # Not a bad row: published corpora, such as MNLI, have some.
            if row.source_id and (line := self._lines.add(key_of(row.part, row.source_id), row.line)):
                self.report.note(
                    row.remark(f"Line {line} has the same id, so that id can name neither pair.")
                )
            return True
        labels = [self.spellings.gist(each.label) for each in (earlier, row)]
        if all(labels) and labels[0] != labels[1]:
            where = f"line {earlier.line}" + (f" of {earlier.part}" if earlier.part != row.part else "")
            raise Unusable(f"The same pair has another label at {where}.")
        if labels[1] and not labels[0]:
            self.firsts.replace(key, earlier._replace(label=row.label, provenance=row.provenance))
        if row.source_id not in (None, earlier.source_id):
            self.repeats.add(key_of(key, row.source_id), row)
        return False

    def batches(self) -> Iterator[list[PairRow]]:
        return self.firsts.batches(BATCH)

    def close(self) -> None:
        self.firsts.close()
        self.repeats.close()
        self._lines.close()
