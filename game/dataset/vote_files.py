"""A user's file of judgments as crowds, and a file of right answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from game.dataset.crowd import Crowd
from generation.judgments import JUDGMENTS, read_judgments
from generation.tables import BadRow, Columns, InputError, opened, read_table, spelled

GOLD_COLUMNS = ("gold", "gold_label", "true_label", "truth", "ground_truth")
GOLD = Columns(
    {"item": JUDGMENTS.aliases["item"], "label": GOLD_COLUMNS + JUDGMENTS.aliases["label"]},
    required=("item", "label"),
)
MISSING = frozenset(("NA", "NaN", "nan", "#N/A"))
"""An empty cell as R, NumPy and spreadsheets write it."""
NO_GOLD = MISSING | {"", "-"}
"""SNLI writes a dash where there is no gold label."""
NO_GROUP = "(none)"
MOST_GROUPS = 1000
MOST_NAMED = 10


@dataclass
class Skipped:
    count: int = 0
    first: list[BadRow] = field(default_factory=list)

    def add(self, row: BadRow) -> None:
        self.count += 1
        if self.count <= MOST_NAMED:
            self.first.append(row)


class Gold(dict[str, Any]):
    """The right answer to each item that has one, as its file gives it."""

    def add(self, item: str, answer: Any, place: str) -> None:
        if spelled(answer) not in NO_GOLD and key(self.setdefault(item, answer)) != key(answer):
            raise InputError(f"{place}: item {item!r} has two gold labels, {self[item]!r} and {answer!r}.")

    def read(self, path: Path) -> None:
        """A bad row is an error here: every figure of accuracy would be off."""
        with opened(path) as (file, name):
            for entry in read_table(file, GOLD, name):
                if isinstance(entry, BadRow):
                    raise InputError(f"{name}: {entry}")
                self.add(
                    spelled(entry.cells.get("item")), entry.cells.get("label"), f"{name}, line {entry.line}"
                )

    def places(self, crowd: Crowd) -> dict[int, int]:
        """The same answers, in the crowd's numbers."""
        known = {key(label): place for place, label in enumerate(crowd.labels)}
        names = enumerate(map(spelled, crowd.items))
        if checks := {place: known[key(self[name])] for place, name in names if name in self}:
            return checks
        raise InputError("No item with a gold label has a vote. Do both files name their items alike?")


def key(label: Any) -> str:
    """Yes and yes are one label, as are 1, "1" and "1.0", which pandas writes in a column with gaps."""
    text = spelled(label).casefold()
    return text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdigit() else text


class VoteFile:
    """The columns of a file, with the rows of each value of the column `by`."""

    def __init__(self, path: Path, *, by: str | None = None, with_gold: bool = False) -> None:
        self.gold, self.skipped, self.echoes = Gold(), Skipped(), 0
        # Each holds the value as first written, so that a number comes out as a number.
        items: dict[str, Any] = {}
        workers: dict[str, Any] = {}
        self._items: list[Any] = []
        self._workers: list[Any] = []
        self._labels: list[Any] = []
        self._groups: dict[str, list[int]] = defaultdict(list)
        columns: dict[str, None] = {}
        by_names = by and (by.strip().lower(), *JUDGMENTS.name([by]))
        with opened(path) as (file, name):
            for row in read_judgments(file, name):
                if isinstance(row, BadRow):
                    self.skipped.add(row)
                    continue
                line, item, worker, label, cells = row
                if label in MISSING:
                    self.skipped.add(BadRow(line, f"The row has no label: {label} stands for an empty cell."))
                    continue
                if len(cells) > 3:
                    if key(cells.get("echo")) in ("true", "1"):
                        self.echoes += 1
                        continue
                    if with_gold and (column := next(filter(cells.__contains__, GOLD_COLUMNS), None)):
                        self.gold.add(item, cells[column], f"{name}, line {line}")
                if by_names:
                    columns.update(cells)
                    self._group(cells.get(by_names[0], cells.get(by_names[1])))
                self._items.append(items.setdefault(item, _plain(cells["item"], item)))
                self._workers.append(workers.setdefault(worker, _plain(cells["worker"], worker)))
                self._labels.append(_plain(cells["label"], label))
        if self.skipped.count and not self._items:
            raise InputError(f"No row of {name} could be used. {self.skipped.first[0]}")
        if by_names and columns and not columns.keys() & by_names:
            raise InputError(f"{name} has no column named {by!r}. It has: {', '.join(list(columns)[:50])}.")
        self._spell_alike()

    def crowd(self) -> Crowd:
        """A gold label that nobody gave is one of its labels too."""
        given = {key(label) for label in set(self._labels)}
        unheard = {key(answer): answer for answer in set(self.gold.values()) if key(answer) not in given}
        if given and self.gold and given.isdisjoint(map(key, self.gold.values())):
            some = [", ".join(sorted(names)[:MOST_NAMED]) for names in (unheard, given)]
            raise InputError(f"The gold labels ({some[0]}) are not those of the votes ({some[1]}).")
        return Crowd.of(self._items, self._workers, self._labels, more_labels=unheard.values())

    def groups(self) -> Iterator[tuple[str, Crowd]]:
        columns = self._items, self._workers, self._labels
        for name, rows in sorted(self._groups.items()):
            items, workers, labels = ([column[row] for row in rows] for column in columns)
            yield name, Crowd.of(items, workers, labels)

    def _group(self, cell: Any) -> None:
        """A row whose cell holds a list, such as its modules, is in several groups."""
        for name in {*map(spelled, cell if cell and isinstance(cell, list) else [cell])}:
            self._groups[name or NO_GROUP].append(len(self._items))
        if len(self._groups) > MOST_GROUPS:
            raise InputError(f"The column of --by has over {MOST_GROUPS:,} different values.")

    def _spell_alike(self) -> None:
        """Each label takes its commonest spelling."""
        commonest: dict[str, Any] = {}
        spelling = {
            label: commonest.setdefault(key(label), label) for label, _ in Counter(self._labels).most_common()
        }
        self._labels = list(map(spelling.__getitem__, self._labels))


def _plain(cell: Any, text: str) -> Any:
    """A number or a truth value as it is, and anything else as its text."""
    return cell if isinstance(cell, int | float) and abs(cell) != float("inf") else text
