import pytest

E, C, N = "entailment", "contradiction", "neutral"


@pytest.fixture(scope="module")
def rules(watson):
    return watson.language.book("frames").rules


@pytest.mark.parametrize(
    ("story", "hypothesis", "label"),
    [
        ("Holmes bought a violin from a pawnbroker.", "The pawnbroker sold the violin to Holmes.", E),
        ("Holmes bought a violin.", "Holmes stole the violin.", C),
        ("Holmes bought a violin.", "Holmes paid for the violin in cash.", N),
        ("Mary lent Tom a ladder.", "Tom borrowed the ladder from Mary.", E),
        ("The colonel was killed.", "The colonel died.", E),
        ("The nurse woke up.", "The nurse had been asleep.", E),
        ("Tom missed the bus.", "The bus left without Tom.", E),
        ("The cat caught a mouse.", "The mouse stayed free.", C),
        ("The maid found a glove under the sofa.", "The glove was under the sofa.", E),
        ("Ann planted tomatoes.", "The tomatoes grew well.", N),
        ("Ann wanted a dog.", "Ann wished for a dog.", E),
        ("Ann read the letter.", "Ann could read.", E),
        ("Ann drank a glass of milk.", "Ann had a drink.", E),
        ("They robbed the bank.", "They were criminals.", E),
        ("Tom decided to sell the house.", "Tom intended to sell the house.", E),
        ("Tom was very hungry.", "Tom had no appetite.", C),
        ("There lived a hunter in the forest.", "The hunter lived far from the forest.", C),
        ("There lived a hunter in the forest.", "There was a hunter.", E),
        ("Jason did not like the beach.", "Jason disliked the beach.", E),
        ("Jason did not like the beach.", "Jason loved the beach.", C),
        ("Ann could not afford the coat.", "The coat was too expensive for Ann.", E),
        ("The guard said nothing.", "The guard did not speak.", E),
        ("Ann had to enter the house.", "Ann had to go into the house.", E),
        ("The firm did not receive the money.", "The firm did not get the money.", E),
        ("The firm may receive the money on Monday.", "The firm may get the money on Monday.", E),
        ("Ann gave the key to Tom.", "Ann no longer had the key.", E),
        ("Jupiter knew that the king was ill.", "Jupiter was aware that the king was ill.", E),
        ("A man is sitting on a bench.", "The man is standing.", C),
        ("A dog is chasing a cat.", "A dog is trying to catch a cat.", E),
        ("A dog is chasing a cat.", "The dog will catch the cat.", N),
        ("The dog was chasing a cat.", "The dog caught the cat.", N),
    ],
)
def test_infers(deduce, story, hypothesis, label):
    assert deduce(story, "verb_frames").get(hypothesis) == label


@pytest.mark.parametrize(
    ("story", "word"),
    [
        ("The gardener did not kill the colonel.", "died"),
        ("The gardener may have killed the colonel.", "died"),
        ("Tom did not sleep at night.", "awake"),
        ("Tom did not like any of the cakes.", "disliked"),
        ("Tom could not have liked the beach.", "disliked"),
        ("Tom said nothing but the truth.", "silent"),
        ("Ann had to enter the house.", "went"),
        ("The sign said that the shop was closed.", "whispered"),
        ("The step was broken.", "water"),
        ("Tom said nothing new.", "silent"),
        ("The hotel did not employ a waiter.", "The waiter"),
        ("Ann looked at the map for a minute.", "searched"),
        ("The passengers killed time.", "died"),
        ("The professor devoured the novel.", "swallowed"),
        ("Tom caught a cold.", "trapped"),
        ("Tom lost the game.", "missing"),
        ("Mary runs a shop.", "quickly"),
        ("Tom ran into trouble.", "quickly"),
        ("Tom was tired of the noise.", "rest"),
        ("Tom was less happy.", "good mood"),
        ("My brother is three years old.", "young"),
        ("We looked for hours.", "find hours"),
        ("The judge gave the burglar a long sentence.", "thanked"),
        ("The boy was drowning.", "dead"),
        ("Many people sat in the hall.", "standing"),
        ("Tom lost his wallet, but he looked everywhere.", "looked everywhere for"),
    ],
)
def test_declines(deduce, story, word):
    assert [text for text in deduce(story, "verb_frames") if word in text] == []


def test_a_negative_conclusion_is_not_negated_again(deduce):
    found = deduce("Tom was very hungry.", "verb_frames", "negation")
    assert [text for text in found if "appetite" in text] == ["Tom had no appetite."]


def test_the_lexicon_knows_every_verb(watson, rules):
    verbs = {verb for rule in rules for verb in rule.pattern.verbs}
    verbs |= {template.verb for rule in rules for _, _, template in rule.conclusions}
    assert sorted(verb for verb in verbs if not watson.language.lexicon.knows(verb, "v")) == []


def test_every_rule_concludes_something(rules):
    assert [rule.name for rule in rules if not rule.conclusions] == []


def test_no_rule_gives_a_conclusion_two_labels(rules):
    texts = {rule.name: [text for _, text, _ in rule.conclusions] for rule in rules}
    assert [name for name, own in texts.items() if len(set(own)) < len(own)] == []
