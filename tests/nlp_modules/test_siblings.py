import re

import pytest


def matching(hypotheses, pattern):
    return {label for text, label in hypotheses.items() if re.search(pattern, text)}


@pytest.mark.parametrize(
    ("story", "pattern"),
    [
        ("The robbers escaped in a white van.", r"in a (?!white)\w+ van"),
        ("Tom sat on a wooden bench.", r"on a metal bench"),
        ("The colonel died in the kitchen.", r"in the (?!kitchen)"),
        ("The guests arrived on Monday.", r"on (?!Monday)\w+day"),
        ("Hannah planted tomatoes in April.", r"tomatoes in (?!April)[A-Z]"),
        ("I spilled coffee on the carpet.", r"spilled (tea|milk|juice|wine|beer) on"),
        ("A man is playing a guitar.", r"playing a (?!guitar)"),
        ("A man is sitting on a bench.", r"is standing on a bench"),
        ("We drove to the coast.", r"(walked|cycled) to the coast"),
        ("My sister borrowed a car from a dealer.", r"My (brother|cousin) borrowed"),
    ],
)
def test_contradicts(deduce, story, pattern):
    assert matching(deduce(story, "siblings"), pattern) == {"contradiction"}


@pytest.mark.parametrize(
    ("story", "pattern"),
    [
        ("Tom drank red wine.", r"(blue|green|black) wine|red (beer|tea|milk)"),
        ("A dog barked at the postman.", r"cat|rabbit"),
        ("Anna ate a hot dog.", r"cat|rabbit"),
        ("Tom has a dog.", r"cat|rabbit"),
        ("Tom did not come on Monday.", r"day"),
        ("Tom left before Monday.", r"day"),
        ("Tom ate breakfast, and later he ate lunch and dinner.", r"."),
        ("My sister washed her face in the morning.", r"brother"),
        ("I walked to the window.", r"drove|cycled"),
    ],
)
def test_declines(deduce, story, pattern):
    assert matching(deduce(story, "siblings"), pattern) == set()


@pytest.mark.parametrize(
    ("story", "pattern", "labels"),
    [
        ("The car was white.", r"was not (?!white)", {"entailment"}),
        ("The guests arrived on Monday.", r"not arrive on (?!Monday)", {"entailment"}),
        ("Tom bought a hat.", r"not buy a (?!hat)", set()),
    ],
)
def test_is_denied_only_where_the_denial_follows(deduce, story, pattern, labels):
    assert matching(deduce(story, "siblings", "negation"), pattern) == labels
