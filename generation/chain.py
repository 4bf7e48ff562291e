"""Chain modules: from each clause of a story, one to three steps, whose relations compose to a label."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from generation.results import Label
from nlp_modules.module import Context, Module, Relation, Stage, Step
from nlp_modules.story import Clause, Status

STARTS = {
    Status.ASSERTED: Relation.FORWARD,
    Status.DENIED: Relation.ALTERNATION,
    Status.OPEN: Relation.INDEPENDENT,
}
LABELS: dict[Relation, Label] = {
    Relation.FORWARD: "entailment",
    Relation.ALTERNATION: "contradiction",
    Relation.INDEPENDENT: "neutral",
}
# A long story is sampled: the work then grows with the hypotheses wanted, not with the text.
CLAUSES_PER_HYPOTHESIS = 1.5
# In blind readings, four in ten hypotheses from a clause below this were nonsense.
LEAST_TRUST = 0.45


class Chain(NamedTuple):
    source: Clause
    clause: Clause
    relation: Relation
    """Of the story to `clause`."""
    steps: tuple[Step, ...] = ()
    stage: int = 0
    confidence: float = 1.0

    @property
    def label(self) -> Label:
        return LABELS[self.relation]


def grow(context: Context, modules: Sequence[Module], *, depth: int, wanted: int) -> list[Chain]:
    """All first steps, and further steps from the most promising chains of each length."""
    usable = (clause for clause in context.story.clauses if not clause.doubt and clause.trust >= LEAST_TRUST)
    starts = [Chain(clause, clause, STARTS[clause.status], confidence=clause.trust) for clause in usable]
    frontier = nlargest(round(CLAUSES_PER_HYPOTHESIS * max(wanted, 10)), starts, key=_promise)
    chains: list[Chain] = []
    for length in range(1, depth + 1):
        grown = [longer for chain in frontier for longer in _extend(chain, modules, context)]
        chains += grown
        if length < depth:
            frontier = _beam(grown, max(wanted, 10) // length, context)
    return chains


def _extend(chain: Chain, modules: Sequence[Module], context: Context) -> Iterator[Chain]:
    for module in modules:
        if module.stage <= chain.stage or chain.relation not in module.starts_from:
            continue
        # An open clause may be someone's speech: only a module that knows why it is open starts from it.
        if not chain.steps and chain.source.status is Status.OPEN and module.stage is not Stage.EXTRACT:
            continue
        for step in module.apply(chain.clause, context):
            if relation := chain.relation.then(step.relation):
                steps = (*chain.steps, step)
                yield Chain(
                    chain.source,
                    step.clause,
                    relation,
                    steps,
                    module.stage,
                    chain.confidence * step.confidence,
                )


def _beam(chains: list[Chain], width: int, context: Context) -> list[Chain]:
    """The best few for each label and stage, so that no kind of chain starves the others."""
    groups: dict[tuple[Relation, int], list[Chain]] = {}
    for chain in chains:
        if chain.stage < Stage.FINISH and not chain.steps[-1].last:
            groups.setdefault((chain.relation, chain.stage), []).append(chain)
    best = (chain for group in groups.values() for chain in nlargest(width, group, key=_promise))
    return [chain._replace(clause=context.language.mark(chain.clause)) for chain in best]


def _promise(chain: Chain) -> float:
    size = sum(phrase.head.lemma.count(" ") + 1 for phrase in chain.clause.walk())
    return float(
        chain.confidence * 0.96 ** max(0, size - 5) * (1 if chain.source.status is Status.ASSERTED else 0.9)
    )
