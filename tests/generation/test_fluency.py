import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.fluency import Fluency, tokenise
from generation.resources import ResourceError

OWN_MODEL = """\\data\\
ngram 1=4
ngram 2=1

\\1-grams:
-2\t<unk>
-99\t<s>
-1\t</s>
-1\thello

\\2-grams:
-0.2\t<s> hello

\\end\\
"""


@pytest.fixture(scope="module")
def fluency(resources):
    return Fluency(resources.language_model)


@pytest.mark.parametrize(
    ("sentence", "tokens"),
    [
        ("Tom didn’t steal Ann's ring.", "tom did n't steal ann 's ring"),
        ("Tom did n't steal Ann 's ring .", "tom did n't steal ann 's ring"),
        ('At 10:30, "Zoë" paid £1,200.50 🎉', "at <num> , zoë paid <num>"),
        ("a well-known </s> 'spy'", "a well known s spy"),
    ],
)
def test_tokens(sentence, tokens):
    assert tokenise(sentence) == tokens.split()


@pytest.mark.parametrize(
    ("natural", "odd"),
    [
        ("Tom came in his car.", "Tom his in came car."),
        ("He got lost.", "He got doomed."),
        ("She ate an apple.", "She ate a apple."),
        ("They were at home.", "They was at home."),
        # Neither length nor a rare word is held against a sentence.
        ("The inspector looked out of the window for a long time.", "He it was."),
        ("He shrugged his shoulders.", "He had his time."),
    ],
)
def test_the_natural_sentence_wins(fluency, natural, odd):
    assert fluency.score(natural) > fluency.score(odd)


def test_one_name_is_as_good_as_another(fluency):
    names = ("John", "Mary", "Karel", "Nkechi", "Zoë")
    assert len({fluency.score(f"{name} gave the key to {name}.") for name in names}) == 1


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters()))
def test_any_text_has_a_score(fluency, text):
    assert math.isfinite(fluency.score(text))


def test_another_model_is_measured_against_its_unigrams_and_loads_silently(tmp_path, capfd):
    (tmp_path / "own.arpa").write_text(OWN_MODEL)
    assert Fluency(tmp_path / "own.arpa").score("Hello.") == pytest.approx((-1.2 - -2) / 2)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("content", [b"", b"\xff\xfe not a model\n", OWN_MODEL[:60].encode()])
def test_a_damaged_model_gets_a_message(tmp_path, content):
    (tmp_path / "bad.arpa").write_bytes(content)
    with pytest.raises(ResourceError, match="cannot be read as a KenLM model"):
        Fluency(tmp_path / "bad.arpa")
