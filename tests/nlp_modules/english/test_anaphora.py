"""Each story, with the antecedents of its pronouns in order; "-" where Watson must abstain."""

import pytest

AGREEMENT = [
    ("Mary met John at the library. She gave him a book.", "Mary John"),
    ("The gardener found a knife. It was covered in blood.", "knife"),
    ("Lady Grey's brother sold the house. He needed the money.", "brother"),
    ("Priya missed the bus, so she walked.", "Priya"),
    ("I adopted a puppy. He chewed my slippers.", "puppy"),
    ("The Fox saw some grapes, but he could not reach them.", "Fox grapes"),
    ("The police came at noon. They searched the cellar.", "police"),
    ("Someone broke the window. They took nothing.", "Someone"),
    ("The doctor took off her coat. Then a porter came in, and he greeted her.", "doctor porter doctor"),
    ("The widow locked the door. He knocked twice.", "-"),
    ("She opened the letter.", "-"),
]
ENTITIES = [
    ("Lucy and Tom went to the lake. They rented a boat.", "Lucy"),
    ("Lucy and Tom went to the lake. He rented a boat.", "Tom"),
    ("Tom is a baker. He gets up early.", "Tom"),
    ("My neighbour, Mrs. Lee, keeps hens. She sells the eggs.", "Lee"),
    ("Judge Hale came home late. The judge took off his boots.", "Hale"),
    ("Tom and I went to the lake. They were closed.", "-"),
    ("Tom met Ann at the station. They took a taxi.", "-"),
    ("Nobody raised their hand.", "-"),
]
BINDING = [
    ("The butler saw the colonel and blamed himself.", "butler"),
    ("Tom came in. The inspector questioned him.", "Tom"),
    ("Tom took the umbrella with him.", "Tom"),
    ("The inspector asked the butler to calm himself.", "butler"),
    ("The countess poisoned her husband because he snored.", "countess husband"),
    ("Tom hit him.", "-"),
    ("He thanked Tom.", "-"),
    ('"He is lying," said Tom.', "-"),
]
PREFERENCES = [
    ("A burglar entered the colonel's library. He stole a map.", "burglar"),
    ("The thief wore gloves, but he left his hat behind.", "thief thief"),
    ("The robbers dropped the bags. They laughed.", "robbers"),
    ("Ann poured the milk into a jug and drank it.", "milk"),
    ("Tom hit Bill because he was rude.", "-"),
    ("Tom and Bill came in. He sat down. He was tired.", "- -"),
    ("Tom snatched Bill's hat from his head.", "-"),
]
EMPTY_IT = [
    ("We rented a boat. It was raining.", "-"),
    ("Ann closed the shop. It was midnight.", "-"),
    ("Ann found a key. It was clear that the maid had lied.", "-"),
    ("Ann bought a piano. It took three hours to get home.", "-"),
    ("Ann heard a noise. It was the butler who screamed.", "-"),
    ("Ann ran for the train and made it.", "-"),
    ("Someone stole the vase. The butler did it.", "-"),
    ("Ann bought a piano. It was too heavy to lift.", "piano"),
    ("Ann wore a scarf. She made it from wool.", "Ann scarf"),
]


def antecedents(watson, text):
    spans = (pronoun.antecedent for pronoun in watson.analyse(text).pronouns)
    return [text[span[0] : span[1]] if span else "-" for span in spans]


@pytest.mark.parametrize(("text", "expected"), AGREEMENT + ENTITIES + BINDING + PREFERENCES + EMPTY_IT)
def test_antecedents(watson, text, expected):
    assert antecedents(watson, text) == expected.split()


def test_a_chain_outlasts_the_memory_of_its_noun(watson):
    assert antecedents(watson, "Ann woke up. " + "She ate an egg. " * 40) == ["Ann"] * 40
