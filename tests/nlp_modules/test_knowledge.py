import pytest

from nlp_modules.knowledge import Knowledge
from nlp_modules.world.celebrities import celebrities
from nlp_modules.world.works import genres, titles

SCREAM = "Edvard Munch's painting The Scream was stolen from an Oslo museum."
NOVEL = "Tom read a novel by Dickens."


@pytest.mark.parametrize(
    ("text", "hypothesis", "label"),
    [
        (SCREAM, "Edvard Munch painted The Scream.", "E"),
        (SCREAM, "Edvard Munch was a Norwegian painter.", "E"),
        (SCREAM, "A painting by a Norwegian artist was stolen from an Oslo museum.", "E"),
        (SCREAM, "Oslo is the capital of Norway.", "E"),
        (NOVEL, "Dickens wrote the novel.", "E"),
        (NOVEL, "Tom read a novel by an English writer.", "E"),
        ("I read a poem by Sarah Jones.", "Sarah Jones wrote the poem.", "E"),
        ("He played a Mozart sonata.", "Mozart composed the sonata.", "E"),
        ("Someone took a Rembrandt.", "Someone took a painting by a Dutch artist.", "E"),
        ("Someone took a Rembrandt.", "Someone took The Night Watch.", "N"),
        ("We saw the Mona Lisa.", "Leonardo da Vinci painted the Mona Lisa.", "E"),
        ("Lady Grey's painting vanished.", "The painting was by Lady Grey.", "N"),
        ("Albert Einstein visited our school.", "Albert Einstein was a scientist.", "E"),
        ("He swam in the Thames.", "The Thames is a river.", "E"),
        ("He swam in the Thames.", "He swam in a lake.", "C"),
        ("A French tourist lost her bag.", "A tourist from France lost her bag.", "E"),
        ("Ann bought a German car.", "The car was from Germany.", "E"),
    ],
)
def test_deduces(steps, text, hypothesis, label):
    assert steps(text, Knowledge()).get(hypothesis) == label


@pytest.mark.parametrize(
    "text",
    [
        "Mr Wilson and Mrs Hudson met Holmes.",
        "John Smith met Tom.",
        "My cat Mozart ate a sock.",
        "Einstein barked at the postman.",
        "We named the puppy Charles Dickens.",
        "Tom read a novel by the window.",
        "The novel was read by Tom.",
        "He sold me a fake Picasso painting.",
        "Ann married Hamlet.",
        "I ordered a lamp from Amazon.",
        "Our French teacher opened the French window.",
    ],
)
def test_declines(steps, text):
    assert steps(text, Knowledge()) == {}


def test_another_maker_trade_and_country_contradict(steps):
    false = [hypothesis for hypothesis, label in steps(SCREAM, Knowledge()).items() if label == "C"]
    assert sum(hypothesis.endswith(" painted The Scream.") for hypothesis in false) == 1
    assert sum(hypothesis.startswith("Edvard Munch was a") for hypothesis in false) == 2


def test_the_maker_reaches_the_player(deduce):
    assert deduce(SCREAM, "knowledge")["Edvard Munch painted The Scream."] == "entailment"


@pytest.mark.parametrize(
    ("name", "trade", "country"),
    [
        ("Dalí", "painter", "Spain"),
        ("Mark Twain", "writer", "United States"),
        ("John Lennon", "singer", "England"),
        ("Winston Churchill", "politician", "Britain"),
        ("Marie Curie", "scientist", ""),
    ],
)
def test_reads_wordnet(watson, name, trade, country):
    person = celebrities(watson.language).find(name)
    assert (person.trade, person.country) == (trade, country)


def test_every_title_has_a_maker_of_the_right_trade(watson):
    language = watson.language
    for title, noun, maker in titles(language).values():
        assert celebrities(language).find(maker).trade in genres(language)[noun]["trades"], title
