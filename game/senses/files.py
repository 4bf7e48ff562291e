"""Evidence from a researcher's files. Its columns tell what a row is: a choice, a rating, an implication
between two glosses, or the definition of a sense."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from game.dataset.vote_files import MISSING, Skipped, key
from game.exporting.spreadsheet import unguard
from game.senses.appropriateness import SCALE
from game.senses.evidence import FACTS, NO_SENSE, Answer, Evidence, Item, Word
from game.senses.inventory import MOST_SENSES
from generation.judgments import JUDGMENTS
from generation.tables import BadRow, Columns, InputError, opened, read_table, spelled

LONGEST_GLOSS = 1000
COLUMNS = Columns(
    {
        "word": ("word", "lemma", "word_pos", "target", "verb"),
        "item": (*JUDGMENTS.aliases["item"], "sentence_id"),
        "worker": JUDGMENTS.aliases["worker"],
        "sense": ("sense", "sense_id", "synset", *(n for n in JUDGMENTS.aliases["label"] if n != "rating")),
        "gloss": ("gloss", "definition"),
        "sense_key": ("sense_key",),
        "rating": ("rating", "score", "grade"),
        "sentence": ("sentence", "context", "text"),
        "implies": ("implies", "entails"),
        **{name: (name,) for name in ("best", "weight", "other_sense", *FACTS)},
    },
    required=("word", "sense"),
    unescape=unguard,
)
_TRUTHS = dict.fromkeys(("true", "yes", "y", "t", "x", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "n", "f", "0"), False)


class _Unusable(Exception):
    """What is wrong with a row."""


class _Row:
    def __init__(self, cells: dict[str, Any]) -> None:
        self.cells = cells

    def text(self, column: str) -> str:
        text = spelled(self.cells.get(column))
        return "" if text in MISSING else text

    def name(self, column: str) -> str:
        if not (text := self.text(column)):
            raise _Unusable(f"The row has no {column}.")
        return text

    def truth(self, column: str) -> bool | None:
        if (text := key(self.text(column))) and text not in _TRUTHS:
            raise _Unusable(f"The column {column} takes true or false, not {text[:40]!r}.")
        return _TRUTHS.get(text)

    def number(self, column: str, lowest: float, highest: float) -> float:
        text = self.name(column)
        try:
            # Both scales end below ten, so a comma can only be a decimal one.
            if lowest <= (value := float(text.replace(",", "."))) <= highest:
                return value
        except ValueError:
            pass
        raise _Unusable(f"A {column} is a number from {lowest} to {highest}, not {text[:40]!r}.")

    def gloss(self, column: str) -> str:
        if len(text := self.text(column)) > LONGEST_GLOSS:
            raise _Unusable(f"The gloss is over {LONGEST_GLOSS:,} characters long.")
        return text


class SenseFiles:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._words: Evidence = defaultdict(Word)
        self.skipped, self.repeats = Skipped(), 0
        for path in paths:
            self._read(path)
        self.evidence = dict(self._words)
        if not any(word.items for word in self.evidence.values()):
            raise InputError(
                "No row has a choice or a rating. One file needs the columns item, worker, word and label, "
                "or item, worker, word, sense and rating."
            )

    def _read(self, path: Path) -> None:
        self._raters: list[tuple[Item, str]] = []
        self._has_best = False
        used, first = False, None
        with opened(path) as (file, name):
            for entry in read_table(file, COLUMNS, name):
                if not isinstance(entry, BadRow):
                    try:
                        self._add(_Row(entry.cells))
                        used = True
                        continue
                    except _Unusable as fault:
                        entry = BadRow(entry.line, str(fault), entry.part)
                first = first or entry
                self.skipped.add(entry._replace(part=f"{name} {entry.part}".strip()))
        if not used:
            raise InputError(f"No row of {name} could be used. {first or 'It is empty.'}")
        for item, worker in self._raters if self._has_best else ():
            item.choices.setdefault(worker, NO_SENSE)

    def _add(self, row: _Row) -> None:
        word, sense, gloss = self._words[key(row.name("word"))], key(row.name("sense")), row.gloss("gloss")
        weight = row.number("weight", 0, 1) if row.text("weight") else 1.0
        if row.text("other_sense") or row.text("implies"):
            self._imply(row, word, sense, weight)
        elif row.cells.keys() & {"item", "worker", "rating"} and not _is_definition(row):
            self._answer(row, word, sense, weight)
            if gloss and sense not in word.inventory:
                word.glosses[sense] = gloss
        elif gloss or row.text("sense_key"):
            word.inventory[sense], word.glosses[sense] = row.text("sense_key"), gloss
        else:
            raise _Unusable("The row has neither an item and a worker, nor a definition.")

    def _imply(self, row: _Row, word: Word, sense: str, weight: float) -> None:
        other, worker = key(row.name("other_sense")), row.name("worker")
        row.name("implies")
        self._put(word.implications[sense, other], worker, Answer(bool(row.truth("implies")), weight))

    def _answer(self, row: _Row, word: Word, sense: str, weight: float) -> None:
        name, worker, best = row.name("item"), row.name("worker"), row.truth("best")
        rating = row.number("rating", SCALE[0], SCALE[-1]) if row.cells.keys() & {"rating", "best"} else None
        facts = {fact: value for fact in FACTS if (value := row.truth(fact)) is not None}
        if not weight:
            return
        item = word.items[name]
        item.sentence = item.sentence or row.text("sentence")
        item.facts |= facts
        if rating is not None:
            self._put(item.ratings.setdefault(sense, {}), worker, Answer(rating, weight))
            if len(item.ratings) > MOST_SENSES:
                raise InputError(f"Item {name!r} has over {MOST_SENSES} senses rated.")
            self._has_best |= best is not None
        if weight < 1:
            return
        if rating is None:
            self._put(item.choices, worker, sense)
        elif best:
            item.choices[worker] = sense
        else:
            self._raters.append((item, worker))

    def _put(self, answers: dict[str, Any], worker: str, answer: object) -> None:
        """As elsewhere, a worker's last answer stands."""
        self.repeats += worker in answers
        answers[worker] = answer


def _is_definition(row: _Row) -> bool:
    """A list of senses may have a column of ids too."""
    return not row.cells.keys() & {"worker", "rating"} and bool(row.text("gloss") or row.text("sense_key"))
