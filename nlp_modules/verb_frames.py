"""Infer from a verb's frame: "Holmes bought a violin from Wilson" gives "Wilson sold the violin to Holmes".

The rules map roles and restrict their semantic types; they are data, in the language's `frames` folder.
"""

from collections.abc import Iterator

from nlp_modules.inference import infer
from nlp_modules.module import Context, Module, Stage, Step
from nlp_modules.story import Clause


class VerbFrames(Module):
    name = "verb_frames"
    summary = "Watson reasons from what happened to its causes and effects."
    stage = Stage.INFER

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        # Whoever kills time kills nobody.
        if not clause.fixed:
            yield from infer(self, "frames", clause, context)
