"""Name what a pronoun stands for: "Mary met John. She smiled." gives "Mary smiled"."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.module import Context, Module, Relation, Stage, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause


@dataclass(frozen=True)
class Anaphora(Module):
    """The language resolves pronouns for all modules; this one offers the resolved clause itself."""

    name = "anaphora"
    summary = "Watson works out who is meant by he, she, it and they."
    stage = Stage.EXTRACT

    understood: bool = setting(True, "Also offer a clause whose subject was left unsaid: “came and sat”.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if not clause.resolved or clause.subject is None:
            return
        named = next((phrase for phrase in clause.walk() if phrase.pronoun), None)
        if not (named or self.understood):
            return
        who = context.language.say((named or clause.subject)._replace(marker=""))
        rule = f"pronoun:{named.pronoun}" if named else "understood subject"
        yield self.step(
            clause,
            Relation.EQUIVALENT,
            rule,
            f"It is {who} that is meant.",
            confidence=0.9 if named else 0.8,
            last=True,
        )
