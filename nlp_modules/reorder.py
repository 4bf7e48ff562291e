"""Change the word order: "The maid took the letters" gives "The letters were taken by the maid"."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.module import Context, Module, Relation, Stage, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause


@dataclass(frozen=True)
class Reorder(Module):
    name = "reorder"
    summary = "Watson says the same thing in another order."
    stage = Stage.FINISH
    # Under every label, or a passive would give the answer away.
    starts_from = frozenset({Relation.FORWARD, Relation.ALTERNATION, Relation.INDEPENDENT})

    voice: bool = setting(True, "Turn an active into a passive, and back.")
    adverbials: bool = setting(True, "Move a time or a place to the front or the end.")
    datives: bool = setting(True, "Turn “gave Ann the key” into “gave the key to Ann”, and back.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        # A verb that a rule brought in has not been seen in any other order.
        if clause.verb.original:
            for order, reordered in context.language.reorderings(clause):
                if self._allows(order):
                    reason = "The same, in another order."
                    yield self.step(reordered, Relation.EQUIVALENT, order, reason, confidence=0.93)

    def _allows(self, order: str) -> bool:
        if order in ("active", "passive"):
            return self.voice
        return self.adverbials if order.startswith("adverbial") else self.datives
