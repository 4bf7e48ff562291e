"""Change the word order: "The maid took the letters" gives "The letters were taken by the maid"."""

from collections.abc import Iterator

from nlp_modules.module import Context, Module, Relation, Stage, Step
from nlp_modules.story import Clause


class Reorder(Module):
    name = "reorder"
    summary = "Watson says the same thing in another order."
    stage = Stage.FINISH
    # Under every label, or a passive would give the answer away.
    starts_from = frozenset({Relation.FORWARD, Relation.ALTERNATION, Relation.INDEPENDENT})

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        # A verb that a rule brought in has not been seen in any other order.
        if clause.verb.original:
            for order, reordered in context.language.reorderings(clause):
                yield self.step(
                    reordered, Relation.EQUIVALENT, order, "The same, in another order.", confidence=0.93
                )
