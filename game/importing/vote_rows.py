"""Judgments as a file gives them. A row names its pair by its texts, or by an id that the game knows."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from game.importing.cells import Unusable, id_in, key_of
from game.importing.orders import Report
from game.importing.pair_rows import TEXTS, PairRow, PairRows, texts_in
from game.importing.spellings import Spellings
from game.importing.spool import Spool
from generation.judgments import JUDGMENTS
from generation.tables import BadRow, Columns, Entry, spelled

BATCH = 2000
MOST_ANNOTATORS = 200
COLUMNS = Columns({**JUDGMENTS.aliases, **TEXTS}, required=("worker", "label"))

Item = str | tuple[str, str]
"""A pair's id, or its premise and hypothesis."""


class VoteRow(NamedTuple):
    line: int
    part: str
    item: Item
    worker: str
    label: str
    echo: bool = False

    def remark(self, reason: str) -> BadRow:
        return BadRow(self.line, reason, self.part)


class VoteRows(Spool[VoteRow]):
    def __init__(self, spellings: Spellings, report: Report) -> None:
        super().__init__()
        self.spellings, self.report = spellings, report
        self.ids: set[str] = set()
        """A sample of the ids by which pairs are named."""

    def read(self, entries: Iterable[Entry], named_pairs: PairRows) -> None:
        for line, cells, part in entries:
            try:
                worker, item_id = id_in(cells, "worker"), id_in(cells, "item")
                has_texts = spelled(cells.get("premise")) and spelled(cells.get("hypothesis"))
                item: Item | None = texts_in(cells) if has_texts else item_id
                label = self.spellings.hear(cells.get("label"))
                if not (item and worker and self.spellings.gist(label)):
                    lacking = (
                        "label"
                        if item and worker
                        else "worker"
                        if item
                        else "item, nor premise and hypothesis"
                    )
                    raise Unusable(f"The row has no {lacking}.")
                self.report.repeated += not self.cast(
                    VoteRow(line, part, item, worker, label, cells.get("echo") is True)
                )
                if isinstance(item, tuple):
                    named_pairs.add(PairRow(line, part, *item, source_id=item_id))
                elif len(self.ids) < BATCH:
                    self.ids.add(item)
            except Unusable as error:
                self.report.reject(BadRow(line, str(error), part))

    def read_annotators(self, row: PairRow, cells: dict[str, Any]) -> None:
        """SNLI does not say who its annotators were, so each place in the list stands for one."""
        given = cells.get("annotator_labels") or [cells.get(f"label{place}") for place in range(1, 6)]
        if not isinstance(given, list) or len(given) > MOST_ANNOTATORS:
            raise Unusable(f"The annotator_labels are not a list of up to {MOST_ANNOTATORS} labels.")
        for place, label in enumerate([self.spellings.hear(each) for each in given], 1):
            if self.spellings.gist(label):
                vote = VoteRow(row.line, row.part, (row.premise, row.hypothesis), f"annotator {place}", label)
                self.add(_key(vote), vote)

    def cast(self, row: VoteRow) -> bool:
        """Return whether the file has not had this judgment before. The later of two stands."""
        earlier = self.add(_key(row), row)
        if earlier and self.spellings.gist(earlier.label) != self.spellings.gist(row.label):
            self.replace(_key(row), row)
            self.report.note(row.remark(f"It replaces this worker's other label at line {earlier.line}."))
        return earlier is None


def _key(row: VoteRow) -> bytes:
    """In the order of these, the judgments on one pair come together."""
    return key_of(row.item) + key_of(row.worker)
