import pytest


@pytest.mark.parametrize(
    ("story", "hypothesis"),
    [
        ("The forest was dark.", "The forest was bright."),
        ("An old man opened the gate.", "A young man opened the gate."),
        ("Tom drove an old car.", "Tom drove a new car."),
        ("The story was very short.", "The story was very long."),
        ("The dealer sold a fake diamond.", "The dealer sold a real diamond."),
        ("The plan was illegal.", "The plan was legal."),
        ("The maid opened the window.", "The maid closed the window."),
        ("Lucy failed the exam.", "Lucy passed the exam."),
        ("The nurse spoke quietly.", "The nurse spoke loudly."),
        ("The butler turned off the lamp.", "The butler turned on the lamp."),
        ("The key was under the table.", "The key was on the table."),
    ],
)
def test_contradicts(deduce, story, hypothesis):
    assert deduce(story, "opposites")[hypothesis] == "contradiction"


@pytest.mark.parametrize(
    ("story", "word"),
    [
        ("An old man smoked.", "new"),
        ("Tom wrote a short story.", "tall"),
        ("The suspect was white.", "black"),
        ("Tom met an old friend.", "young"),
        ("Anna ate a hot dog.", "cold"),
        ("The maid opened the window and then closed it.", "The maid"),
        ("The butler turned on the lamp. Later he turned off the lamp.", "lamp"),
        ("Olivia opened a bakery.", "closed"),
        ("Tom lost a tooth.", "won"),
        ("The forest was not dark.", "bright"),
        ("The forest may be dark.", "bright"),
        ("Every old sailor carried a knife.", "young"),
        ("Tom was happy to help.", "sad"),
    ],
)
def test_declines(deduce, story, word):
    assert [text for text in deduce(story, "opposites") if word in text] == []


@pytest.mark.parametrize(
    ("story", "denial", "label"),
    [
        ("The forest was dark.", "The forest was not bright.", "entailment"),
        ("Lucy failed the exam.", "Lucy did not pass the exam.", "entailment"),
        ("The old butler stole the ring.", "The young butler did not steal the ring.", None),
        ("The maid opened the window.", "The maid did not close the window.", None),
    ],
)
def test_is_denied_only_where_the_denial_follows(deduce, story, denial, label):
    assert deduce(story, "opposites", "negation").get(denial) == label
