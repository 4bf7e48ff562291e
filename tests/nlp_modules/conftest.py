import pytest

from nlp_modules.module import Context, Relation
from nlp_modules.story import Status


@pytest.fixture(scope="session")
def deduce(watson):
    """All that the named modules make of a text, as a dict of hypothesis to expected label."""

    def run(text, *modules, **options):
        study = watson.study(text, top=200, modules=modules, **options)
        return {hypothesis.text: hypothesis.expected for hypothesis in study.hypotheses}

    return run


@pytest.fixture(scope="session")
def steps(watson):
    """One module's own steps from a story's facts, before any ranking, as a dict of sentence to E, C or N."""
    letters = {Relation.FORWARD: "E", Relation.ALTERNATION: "C", Relation.INDEPENDENT: "N"}

    def run(text, module, told_on=None):
        context = Context(watson.analyse(text), watson.language, told_on)
        facts = [c for c in context.story.clauses if c.status is Status.ASSERTED and not c.doubt]
        found = (step for clause in facts for step in module.apply(clause, context))
        return {watson.language.realise(step.clause): letters[step.relation] for step in found}

    return run
