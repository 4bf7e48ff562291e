"""Turn a clause's polarity: "Tom came" gives "Tom did not come".

After a step to something false the result is true, so "not" occurs under every label.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.module import Context, Module, Relation, Stage, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Monotone


@dataclass(frozen=True)
class Negation(Module):
    name = "negation"
    summary = "Watson turns a statement into its denial, or back."
    stage = Stage.FINISH
    starts_from = frozenset({Relation.FORWARD, Relation.ALTERNATION, Relation.INDEPENDENT})

    alone: bool = setting(True, "Also turn a clause that no other module has changed: an easy pair.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if (self.alone or not context.is_source(clause)) and (turned := context.language.negate(clause)):
            rule = "affirm" if clause.monotone is Monotone.DOWN else "deny"
            yield self.step(
                turned, Relation.NEGATION, rule, "Exactly one of the two can be true.", confidence=0.96
            )
