"""Take several words as one predicate: "The miser kicked the bucket" gives "The miser died".

The rules are data, in the language's `multiword` folder.
"""

from collections.abc import Iterator

from nlp_modules.inference import infer
from nlp_modules.module import Context, Module, Stage, Step
from nlp_modules.story import Clause


class Multiword(Module):
    name = "multiword"
    summary = "Watson sees through idioms and set phrases."
    level = 3
    stage = Stage.INFER

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if clause.fixed:
            yield from infer(self, "multiword", clause, context)
