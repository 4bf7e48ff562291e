import pytest


@pytest.fixture(scope="session")
def deduce(watson):
    """All that the named modules make of a text, as a dict of hypothesis to expected label."""

    def run(text, *modules, **options):
        study = watson.study(text, top=200, modules=modules, **options)
        return {hypothesis.text: hypothesis.expected for hypothesis in study.hypotheses}

    return run
