"""Take several words as one predicate: "The miser kicked the bucket" gives "The miser died".

The rules are data, in the language's `multiword` folder.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.inference import infer
from nlp_modules.language import LIGHT_VERBS
from nlp_modules.module import Context, Module, Stage, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind


@dataclass(frozen=True)
class Multiword(Module):
    name = "multiword"
    summary = "Watson sees through idioms and set phrases."
    level = 3
    stage = Stage.INFER

    light_verbs: bool = setting(True, "Also use the rules for light verbs: “gave it a push”.")
    guesses: bool = setting(True, "Also draw what only might follow, for a neutral pair.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if not clause.fixed or clause.subject is None:
            return
        # Most idioms are said of people; "a mood took over" is yet another figure of speech.
        figurative = clause.subject.kind is Kind.NOUN and not clause.subject.types and not clause.passive
        for step in infer(self, "multiword", clause, context, guesses=self.guesses):
            if self.light_verbs or not step.rule.startswith(LIGHT_VERBS):
                yield step._replace(confidence=step.confidence * 0.6) if figurative else step
