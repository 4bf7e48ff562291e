"""Infer from a verb's frame: "Holmes bought a violin from Wilson" gives "Wilson sold the violin to Holmes".

The rules map roles and restrict their semantic types; they are data, in the language's `frames` folder.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.inference import infer
from nlp_modules.module import Context, Module, Stage, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause

DERIVED = "derived."


@dataclass(frozen=True)
class VerbFrames(Module):
    name = "verb_frames"
    summary = "Watson reasons from what happened to its causes and effects."
    stage = Stage.INFER

    derived: bool = setting(True, "Also use the rules derived from VerbNet, WordNet and FrameNet.")
    guesses: bool = setting(True, "Also draw what only might follow, for a neutral pair.")
    least_confidence: float = setting(
        0.0, "Leave out a conclusion that is less sure than this.", least=0, most=1
    )

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        # Whoever kills time kills nobody.
        for step in () if clause.fixed else infer(self, "frames", clause, context, guesses=self.guesses):
            if step.confidence >= self.least_confidence and (
                self.derived or not step.rule.startswith(DERIVED)
            ):
                yield step
