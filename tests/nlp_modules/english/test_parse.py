import pytest

from nlp_modules.errors import EmptyStory, NoClause, WrongLanguage

PAPER = "Karel went for a long walk in a dark forest, but when it got dark in the evening he got lost."


def told(watson, text):
    clauses = watson.analyse(text).clauses
    return {watson.language.realise(c): c.status.value for c in clauses if not c.doubt}


def test_the_papers_example_has_three_clauses(watson):
    assert list(told(watson, PAPER)) == [
        "Karel went for a long walk in a dark forest.",
        "It got dark in the evening.",
        "Karel got lost.",
    ]


def test_phrases_have_roles(watson):
    (clause,) = watson.analyse("Yesterday the judge gave the burglar a book after lunch.").clauses
    assert [(p.role.value, watson.language.say(p)) for p in clause.phrases] == [
        ("adverbial", "yesterday"),
        ("subject", "the judge"),
        ("recipient", "the burglar"),
        ("object", "a book"),
        ("oblique", "after lunch"),
    ]


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("The ring had been stolen.", {"tense": "past", "perfect": True, "passive": True}),
        ("The maid is sleeping.", {"tense": "present", "progressive": True, "passive": False}),
        ("The maid couldn't sleep.", {"modal": "could", "negated": True}),
        ("The maid did not have to leave.", {"modal": "have to", "negated": True, "tense": "past"}),
        ("The maid put the key on the desk.", {"tense": "past"}),
    ],
)
def test_the_verb_group_is_read(watson, text, features):
    (clause,) = watson.analyse(text).clauses
    assert {name: getattr(clause, name) for name in features} == features


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("The maid opened the door and screamed.", "The maid screamed."),
        ("The thief was caught and punished.", "The thief was punished."),
        ("The thief was caught and ran away.", "The thief ran away."),
        ("The butler, who hated the colonel, left.", "The butler hated the colonel."),
        ("Holmes found the ring that the maid stole.", "The maid stole the ring."),
        ("The maid screamed because she saw a rat.", "The maid saw a rat."),
        ("Mary sold her car. Her brother was angry.", "Mary's brother was angry."),
        ("After paying the bill, the colonel left.", "The colonel paid the bill."),
        ("A man wearing a hat reads a newspaper.", "The man is wearing a hat."),
        ("Two dogs running on a beach.", "Two dogs are running on a beach."),
        ("A small child in front of a large tent.", "A small child is in front of a large tent."),
        ("went to the market and bought a goose", "I bought a goose."),
        # Repaired parses
        ("got a haircut today and nobody noticed", "I got a haircut today."),
        ("Raj handed in his thesis and slept for fourteen hours.", "Raj handed in his thesis."),
        ("Tom shed tears.", "Tom shed tears."),
        ("On the table lay a silver key.", "A silver key lay on the table."),
        ("The colonel left without paying the bill.", "The colonel left without paying the bill."),
        ("I tried to fix the sink myself and flooded the kitchen.", "I flooded the kitchen."),
        ("The safe was open, the guard was asleep, and the painting was gone.", "The painting was gone."),
    ],
)
def test_clauses_are_found_and_completed(watson, text, sentence):
    assert told(watson, text).get(sentence) == "asserted"


@pytest.mark.parametrize(
    ("text", "sentence", "status"),
    [
        ("Holmes knew that the maid lied.", "The maid lied.", "asserted"),
        ("Holmes did not know that the maid lied.", "The maid lied.", "asserted"),
        ("Holmes believed that the maid lied.", "The maid lied.", "open"),
        ("The thief managed to escape.", "The thief escaped.", "asserted"),
        ("The thief did not manage to escape.", "The thief escaped.", "denied"),
        ("The thief might manage to escape.", "The thief escaped.", "open"),
        ("The guard forgot to lock the door.", "The guard locked the door.", "denied"),
        ("The guard did not forget to lock the door.", "The guard locked the door.", "asserted"),
        ("The sergeant forced the thief to confess.", "The thief confessed.", "asserted"),
        ("The sergeant asked the thief to confess.", "The thief confessed.", "open"),
        ("If the dog barked, the guard woke up.", "The dog barked.", "open"),
        ("Did the guard lock the door?", "The guard locked the door.", "open"),
        ("The guard slept or the dog died.", "The dog died.", "open"),
        ('"The dog barked," said the guard.', "The dog barked.", "open"),
        ("The thief fled before anyone noticed.", "Anyone noticed.", "open"),
        ("Tom wanted a dog that liked cats.", "The dog liked cats.", "open"),
    ],
)
def test_the_story_asserts_denies_or_leaves_open(watson, text, sentence, status):
    assert told(watson, text).get(sentence) == status


@pytest.mark.parametrize(
    "typed",
    [
        "tom didnt lock the door",
        "TOM DIDN'T LOCK THE DOOR.",
        "Tom didn’t lock the door 😱",
        "Tom didn't lock\r\nthe  door.",
        "\ufeffTom didn't lock the\u00a0door\x00.",
    ],
)
def test_typing_makes_no_difference(watson, typed):
    assert list(told(watson, typed)) == ["Tom did not lock the door."]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("teh dog ate daves sandwich", "The dog ate Dave's sandwich."),
        ("The jewels dissapeared.", "The jewels disappeared."),
        ("Lucy cryed.", "Lucy cried."),
        ("its my birthday", "It is my birthday."),
        ("The ship (a trawler) sank.", "The ship sank."),
        # No slips
        ("The dog wagged its tail.", "The dog wagged its tail."),
        ("James opened the box.", "James opened the box."),
    ],
)
def test_slips_are_mended(watson, typed, meant):
    assert list(told(watson, typed)) == [meant]


def test_decomposed_accents_are_read_as_composed_ones(watson):
    composed, decomposed = (watson.study(f"Jos{e} sold his old boat.") for e in ("\u00e9", "e\u0301"))
    assert [line.text for line in decomposed.retelling] == ["José sold his old boat."]
    assert decomposed.hypotheses == composed.hypotheses


def test_a_line_break_may_end_a_sentence(watson):
    assert list(told(watson, "The dog barked\nThe guard woke up")) == [
        "The dog barked.",
        "The guard woke up.",
    ]


def test_offsets_count_code_points_of_the_text_as_given(watson):
    text = "🔍🔍  mary didnt stay.\n\nShe left."
    (pronoun,) = watson.analyse(text).pronouns
    assert text[slice(*pronoun.span)] == "She"
    assert text[slice(*pronoun.antecedent)] == "mary"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", EmptyStory),
        (" \n🙂 123 !!", EmptyStory),
        ("The red door.", NoClause),
        ("Apples, oranges and pears", NoClause),
        ("Karel šel na dlouhou vycházku do temného lesa.", WrongLanguage),
        ("Der Gärtner hat die Kette gestohlen.", WrongLanguage),
        ("El perro come la comida.", WrongLanguage),
        ("Le chat a mangé la souris.", WrongLanguage),
        ("De man is in het huis.", WrongLanguage),
        ("Садовник украл ожерелье.", WrongLanguage),
        ("园丁偷了项链。", WrongLanguage),
    ],
)
def test_what_is_no_story_is_refused(watson, text, error):
    with pytest.raises(error):
        watson.analyse(text)


@pytest.mark.parametrize("text", ["José Núñez met Zoë Dvořák.", "Xiaoming died.", "teh butlr stole the ring"])
def test_foreign_names_and_slips_are_still_english(watson, text):
    assert watson.analyse(text).language == "en"
