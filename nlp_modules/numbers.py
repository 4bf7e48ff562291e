"""Change a number: "Three men came" entails "More than two men came" and contradicts "Five men came"."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role

MEASURES = frozenset({"time", "measure", "money"})
MAX_DIGITS = 9


@dataclass(frozen=True)
class Numbers(Module):
    name = "numbers"
    summary = "Watson counts, compares, and sometimes miscounts."
    level = 2

    bounds: bool = setting(True, "Also offer bounds: “more than two”, “fewer than five”.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        numerals = context.language.table("numerals")
        values = {word: value for value, word in enumerate(numerals["words"].split())} | numerals["round"]
        for phrase in clause.walk():
            counted = phrase.kind is Kind.NOUN and phrase.plural and phrase.monotone is Monotone.UP
            if not (counted and phrase.numeral) or phrase.pronoun or clause.monotone is not Monotone.UP:
                continue
            digits = phrase.numeral.replace(",", "")
            in_digits = digits.isdecimal() and len(digits) <= MAX_DIGITS
            value = int(digits) if in_digits else values.get(phrase.numeral.lower(), 0)
            names = {} if in_digits else {number: word for word, number in values.items()}
            for rule, bound, number, relation in _changes(value, phrase, numerals) if value > 1 else ():
                numeral = f"{bound} {names.get(number, f'{number:,}') if number else ''}".strip()
                if numeral not in context.story.lemmas and (self.bounds or not (bound and number)):
                    changed = clause.swap(phrase, phrase._replace(numeral=numeral))
                    yield self.step(
                        changed,
                        relation,
                        rule,
                        f"The story says {phrase.numeral}.",
                        confidence=0.94,
                        last=True,
                    )


def _changes(
    value: int, phrase: Phrase, numerals: Mapping[str, Any]
) -> Iterator[tuple[str, str, int, Relation]]:
    unit = 10 ** (len(str(value)) - 1) if value > 20 else 1
    higher, lower = (value // unit + 2) * unit, (value - 1) // unit * unit
    yield "other number", "", higher, Relation.ALTERNATION
    if phrase.determiner or phrase.owner or (phrase.role is Role.COMPLEMENT and not phrase.types & MEASURES):
        return  # "the more than two men", "they were fewer than four dogs"
    # Each bound occurs in a true and in a false hypothesis.
    below = numerals["below_measure" if phrase.types & MEASURES else "below"]
    yield "true upper bound", below, higher, Relation.FORWARD
    yield "false lower bound", numerals["above"], higher, Relation.ALTERNATION
    if lower > 1:
        yield "true lower bound", numerals["above"], lower, Relation.FORWARD
        yield "false upper bound", below, lower, Relation.ALTERNATION
    if 3 <= value <= 7:
        yield "several", numerals["several"], 0, Relation.FORWARD
