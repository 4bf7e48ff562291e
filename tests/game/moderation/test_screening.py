import pytest

from game.moderation.screening import objection
from game.play.mysteries import shipped


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The butler was a fucking idiot.", "obscenity"),
        ("What a load of SH1T.", "obscenity"),
        ("f u c k this", "obscenity"),
        ("fuuuuck", "obscenity"),
        ("fu\u200bck", "obscenity"),
        ("Tom is a retard.", "a slur"),
        ("He watched pórn.", "sexual content"),
        ("Go kill\nyourself.", "hatred or harassment"),
        ("Buy pills at https://example.com now.", "an address or a number"),
        ("Write to ann@example.org.", "an address or a number"),
        ("Call her on 202-555-0147.", "an address or a number"),
    ],
)
def test_abuse_is_caught(text, kind):
    assert objection(text) == kind


@pytest.mark.parametrize(
    "text",
    [
        "The colonel murdered his wife with an axe, and the assassin poisoned the vicar.",
        "Dick drove from Scunthorpe to Sussex with a therapist, a cock and an ass.",
        "Light fell through a chink in the wall on the grapes and the shiitake.",
        "In 1887 he paid 1,000,000 pounds for 221B. The analyst killed himself.",
    ],
)
def test_the_genre_is_fine(text):
    assert objection(text) is None


def test_the_games_own_mysteries_pass():
    assert [entry["title"] for entry in shipped("mysteries", "mystery") if objection(entry["text"])] == []
