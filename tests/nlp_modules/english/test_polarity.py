import pytest


@pytest.mark.parametrize(
    ("text", "word", "mark"),
    [
        ("Tom saw a dog.", "dog", "up"),
        ("Tom did not see a dog.", "dog", "down"),
        ("Tom did not see the dog.", "dog", "none"),
        ("Tom never saw a dog.", "dog", "down"),
        ("Nobody saw a dog.", "dog", "down"),
        ("No sailor saw a dog.", "sailor", "down"),
        ("Few sailors saw a dog.", "dog", "down"),
        ("A few sailors saw a dog.", "dog", "up"),
        ("At most three sailors saw a dog.", "dog", "not up"),
        ("Not many sailors saw a dog.", "dog", "not up"),
        ("Every sailor saw a dog.", "sailor", "down"),
        ("Every sailor saw a dog.", "dog", "up"),
        ("Most sailors saw a dog.", "sailor", "none"),
        ("Only Tom saw a dog.", "dog", "none"),
        ("Tom left without a coat.", "coat", "down"),
        ("Tom almost bought a dog.", "dog", "none"),
        ("Tom sold a fake diamond.", "diamond", "none"),
        ("Tom rode the fastest horse.", "horse", "none"),
        ("Dogs chase cats.", "dog", "none"),
    ],
)
def test_marks(watson, text, word, mark):
    (found,) = {p.monotone.value for p in watson.analyse(text).clauses[0].walk() if p.head.lemma == word}
    assert found != "up" if mark == "not up" else found == mark
