"""The way of a story: parse, transform, realise, rank, select."""

from collections.abc import Collection, Iterator
from datetime import date
from typing import Self

from generation.chain import grow
from generation.fit import Fit
from generation.fluency import Fluency
from generation.masked import MaskedModel
from generation.rank import LONGEST, Candidate, Ranker
from generation.resources import Resources
from generation.results import Hypothesis, Line, Move, Study
from generation.select import select
from nlp_modules.english.english import English
from nlp_modules.errors import ModuleError, StoryTooLong
from nlp_modules.language import Language
from nlp_modules.module import Context, Module, registry
from nlp_modules.story import Status, Story

MAX_CHARACTERS = 20_000
DEPTH = 3
# A clause that is more likely misread than this is left out of the retelling.
RETOLD_TRUST = 0.6


class Watson:
    def __init__(self, language: Language, fluency: Fluency, masked: MaskedModel) -> None:
        self.language, self.fluency, self.masked = language, fluency, masked
        self.modules = {name: module() for name, module in registry().items()}

    @classmethod
    def load(cls, resources: Resources | None = None) -> Self:
        """An English Watson, from the resources that `deerstalker setup` has built."""
        found = resources or Resources.at()
        found.require()
        english = English(parser=found.parser, second_parser=found.second_parser, lexicon=found.lexicon)
        return cls(english, Fluency(found.language_model), MaskedModel(found.masked_model))

    def analyse(self, text: str) -> Story:
        if len(text) > MAX_CHARACTERS:
            raise StoryTooLong(f"The story has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
        return self.language.analyse(text)

    def study(
        self,
        text: str,
        *,
        top: int = 10,
        modules: Collection[str] | None = None,
        level: int | None = None,
        told_on: date | None = None,
    ) -> Study:
        """Retell a story and deduce from it. Without `told_on`, "yesterday" is given no date."""
        chosen = self._choose(modules, level)
        story = self.analyse(text)
        context = Context(story, self.language, told_on)
        candidates = Ranker(context, self.fluency).rank(grow(context, chosen, depth=DEPTH, wanted=top))
        best = select(candidates, top, story.seed, Fit(self.masked, self.language, budget=max(top, 10)))
        return Study(
            text,
            story.language,
            tuple(self._retell(story)),
            tuple(sorted(map(self._hypothesis, best), key=lambda hypothesis: -hypothesis.score)),
            clauses=len(story.clauses),
            verbs=len({clause.verb.lemma for clause in story.clauses}),
            names=len(story.names),
        )

    def _choose(self, names: Collection[str] | None, level: int | None) -> list[Module]:
        if unknown := set(names or ()) - self.modules.keys():
            raise ModuleError(f"There is no module {min(unknown)!r}; there are: {', '.join(self.modules)}.")
        named = (module for name, module in self.modules.items() if names is None or name in names)
        return [module for module in named if level is None or module.level <= level]

    def _retell(self, story: Story) -> Iterator[Line]:
        told = set()
        for clause in story.clauses:
            if clause.status is Status.ASSERTED and not clause.doubt and clause.trust >= RETOLD_TRUST:
                text = self.language.realise(clause)
                if text not in told and '"' not in text and text.count(" ") < LONGEST:
                    told.add(text)
                    yield Line(text, clause.number, clause.resolved)

    def _hypothesis(self, candidate: Candidate) -> Hypothesis:
        chain = candidate.chain
        moves = tuple(
            Move(
                step.module,
                step.version,
                step.rule,
                step.relation.value,
                step.reason,
                self.language.realise(step.clause),
            )
            for step in chain.steps
        )
        return Hypothesis(candidate.text, chain.label, round(candidate.score, 3), chain.source.number, moves)
