import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.scenes import NoAction
from generation.tuning import Tuning
from nlp_modules.english.data import table
from nlp_modules.english.derive.links import links
from nlp_modules.english.scenes.actions import listed
from nlp_modules.english.scenes.sources import VERB_LINKS

STROLL = "Two women took a stroll in the park."


def scene_of(watson, text, **options):
    return watson.scenes(text, **options)[0]


def deductions(watson, text, tuning=None, top=10):
    return {one.text: one.expected for one in watson.study(text, tuning=tuning, top=top).hypotheses}


def taught(watson, sentence, typed):
    predicate = scene_of(watson, sentence).predicate
    lesson = watson.scene_rule(predicate, watson.action(typed).key, [sentence])
    return Tuning.read({"own_rules": [lesson.rule.model_dump()]})


def test_a_checklist_has_seven_actions_from_several_sources(watson):
    scene = scene_of(watson, STROLL)
    sources = {action.key: action.source for action in scene.actions}
    assert (scene.sentence, scene.predicate, scene.multiword) == (STROLL, "take a stroll", True)
    assert len(sources) == 7
    assert sources["walk"] == "multiword"
    assert "stroll" not in sources  # a near-twin
    assert list(sources.values()).count("decoy") == 1
    assert len(set(sources.values())) >= 4
    assert scene == scene_of(watson, STROLL)


def test_wordnet_offers_what_a_verb_entails(watson):
    story = watson.analyse("The old man snored loudly.")
    offers = watson.language.scenery.offers(story, story.clauses[0], "snore", frozenset())
    assert ("sleep", "wordnet", "true") in offers


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Six workmen put up an official sign.", "work"),
        ("A laundress smelled a rat.", "get suspicious"),
        ("The boy kicked the ball.", "touch something"),
    ],
)
def test_a_checklist_has_something_true_to_tick(watson, text, key):
    assert key in [action.key for action in scene_of(watson, text).actions]


def test_a_sentence_with_nothing_sure_to_tick_is_no_scene(watson):
    assert watson.scenes("Nita was playing rummy with her dad.") == ()


def test_no_action_repeats_its_sentence_and_a_decoy_has_no_fixed_place(watson):
    places = set()
    for text, key in [
        ("Tom walked to the station.", "walk"),
        ("Ann bought a red hat.", "buy something"),
        ("The girl was knitting a scarf.", "knit a scarf"),
        ("The tourist took a photo of the tower.", "take a photo"),
    ]:
        actions = scene_of(watson, text).actions
        assert key not in [action.key for action in actions]
        places.add([action.source for action in actions].index("decoy"))
    assert len(places) > 1


@pytest.mark.parametrize(
    ("name", "sentences"),
    [
        ("take a stroll", ["The vicar is taking a long stroll."]),
        ("pick up something", ["Tom picked up the key.", "Ann picked the letter up."]),
        ("kick the bucket", ["The old miser kicked the bucket."]),
        ("buy something", ["Holmes bought a violin.", "The girls bought some apples."]),
    ],
)
def test_a_predicate_has_one_name(watson, name, sentences):
    assert {scene_of(watson, one).predicate for one in sentences} == {name}


def test_multiword_predicates_come_first_and_a_scene_stands_alone(watson):
    scenes = watson.scenes("Mary opened the window. Then she took a nap on the sofa.")
    assert [scene.predicate for scene in scenes] == ["take a nap", "open something"]
    assert scenes[0].sentence == "Mary took a nap on the sofa."


@pytest.mark.parametrize(
    "text",
    [
        "Tom did not take a stroll.",
        "Tom might take a stroll.",
        "Did Tom take a stroll?",
        "The house was very old.",
        "Der Hund hat den Knochen nicht gefunden.",
        "",
    ],
)
def test_what_did_not_happen_is_no_scene(watson, text):
    assert watson.scenes(text) == ()


def test_a_blocked_word_is_neither_offered_nor_taken(watson):
    tuning = Tuning(blocked_words=["walk"])
    assert not any("walk" in action.text for action in scene_of(watson, STROLL, tuning=tuning).actions)
    with pytest.raises(NoAction):
        watson.action("walking", tuning=tuning)


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        (
            "someone is walking",
            "walking|Walks|he walked|wlaking|walkin|Mark walks|\uff57alking!|going for a walk",
        ),
        ("someone is taking a photo", "someone is taking photos|took a picture|taking fotos"),
        ("someone is chatting", "they r chatting|having a chat"),
        ("someone is paying", "to pay|has paid|Bill pays"),
        ("someone is happy", "being happy|happy|she's very happy|feeling happy"),
        ("someone is jealous", "he is jealous"),
        ("someone is drunk", "he's drunk"),
        ("someone is buying something", "buy|buys stuff"),
        ("someone is buying a violin from someone", "Tom bought a violin from Wilson"),
        ("someone is picking something up", "picking it up|picks up something"),
        ("someone is putting something on", "putting it on"),
        ("someone is putting their coat on", "puts her coat on"),
        ("someone is taking the bridge apart", "taking the bridge apart"),
        ("someone is turning something around", "turning it around"),
        ("someone is giving up smoking", "gave up smoking"),
        ("someone is hurting someone's feelings", "hurting her feelings|hurts Ann's feelings"),
        ("someone is cutting someone open", "cutting her open"),
        ("someone suspects something", "suspecting something"),
        ("someone suspects someone", "suspecting him"),
        ("someone is smelling a rat", "smelling a rat"),
        ("someone is buying bread and butter", "buying bread and butter|buying bread & butter"),
        ("someone is chased by a dog", "being chased by a dog"),
        ("someone is suspicious", "suspicious|a bit suspicious|suspicous"),
        ("someone is getting suspicious", "getting suspicious"),
        ("someone is feeling guilty", "feels guilty"),
        ("someone is taking it easy", "taking it easy"),
        ("someone is making someone cry", "making her cry"),
        ("someone is hugging their mum", "hugging her mum"),
        ("someone is covered in flour", "covered in flour"),
        ("someone is cross", "very cross"),
        ("someone is sweaty", "sweaty"),
        ("someone is pulling someone's leg", "pulling his leg"),
        ("someone is found guilty", "found guilty"),
        ("someone is honest", "being honest"),
        ("someone is on a boat", "on a boat|he is on a boat"),
        ("someone is dismantling a bridge", "dismantaling a bridge"),
        ("someone is arresting someone", "he was arrested|Gerald is being arrested"),
        ("someone is wearing shoes", "wearing shoes|wears a shoe"),
        ("someone is closing their eyes", "closed his eyes"),
        ("someone is trying to escape", "tries to escape"),
        ("someone is kicking the bucket", "kicked the bucket"),
        ("someone is calling someone", "calling 555 1234|calls Mrs Hudson"),
        ("someone is going somewhere", "going to Paris"),
        ("someone has a gun", "he has a gun"),
        ("something is barking", "dogs bark|the dog is barking"),
        ("it is raining", "its raining|raining"),
    ],
)
def test_a_write_in_is_worded_as_a_candidate_would_be(watson, text, typed):
    actions = {watson.action(one) for one in typed.split("|")}
    assert [action.text for action in actions] == [text]


@pytest.mark.parametrize(
    ("reason", "typed"),
    [
        ("no action", "|table|the weather|asdf|John Smith|🙂"),
        (
            "one in each box",
            "hammering nails, digging a hole|sings and dances|hammering nails digging a hole",
        ),
        ("one in each box", "cold and wet|eating lunch while reading"),
        ("number in words", "having 40 winks"),
        ("what a person", "the kettle is boiling|the door is locked up"),
        ("do not know the word", "holding a zxqv|zxqving"),
        ("rather not", "he is stupid|is black|an idiot"),
        ("what is not", "not walking|he isnt walking|almost falling"),
        ("vague", "doing|doing stuff"),
        ("rather not", "having sex|making love|jerking off|taking a shit"),
        ("80 characters", "walking " * 11),
        ("few words", "he is a b c d e f g h i j walking"),
    ],
)
def test_a_write_in_is_refused_with_its_reason(watson, reason, typed):
    for one in typed.split("|"):
        with pytest.raises(NoAction, match=reason):
            watson.action(one)


def test_every_listed_action_is_read_back_from_its_text(watson):
    scenery = watson.language.scenery
    lines = (table("actions")["everyday"] + table("actions")["decoys"]).strip().splitlines()
    keys = [entry.split(" | ")[0] for line in lines for entry in line.split(", ")]
    assert len(set(keys)) == len(keys)
    assert {key: read for key in keys if (read := scenery.read(scenery.say(key))) != key} == {}


def test_the_word_lists_name_real_senses(watson):
    assert all(watson.language.lexicon.sense(name).words for name in listed("unfit_senses"))


PIECES = (
    "he is to the up on have go take try being walking eyes photos Zorblax O'Hara İ ß ﬁ <b> \u202e \x00 é 7"
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=5), max_size=6).map(" ".join))
def test_only_dictionary_words_survive_a_write_in(watson, typed):
    try:
        action = watson.action(typed)
    except NoAction:
        return
    assert re.fullmatch(r"[a-z]+( [a-z]+('s)?)+", action.text)
    assert all(watson.language.lexicon.zipf(word.removesuffix("'s")) > 0 for word in action.key.split())
    assert watson.scene_rule("take a stroll", action.key, [STROLL]).examples


@pytest.mark.parametrize(
    ("sentence", "typed", "story", "deduction"),
    [
        (STROLL, "chatting", "The colonel took a stroll by the river.", "Someone was chatting."),
        (STROLL, "happy", "Ann is taking a stroll. She has a new hat.", "Someone is happy."),
        ("My aunt took a nap.", "snores", "The mayor took a nap.", "Someone was snoring."),
        (
            "Ann baked a cake.",
            "using flour",
            "Tom baked some bread. Mary ate it.",
            "Someone was using flour.",
        ),
        ("Tom gave the door a push.", "sweats", "Ann gave the cart a push.", "Someone was sweating."),
    ],
)
def test_a_taught_rule_makes_watson_draw_a_new_deduction(watson, sentence, typed, story, deduction):
    assert deduction not in deductions(watson, story)
    assert deductions(watson, story, taught(watson, sentence, typed))[deduction] == "entailment"


@pytest.mark.parametrize(
    ("sentence", "others"),
    [
        (STROLL, ["Tom took a nap.", "Tom took the key.", "Tom did not take a stroll."]),
        (
            "Ann ran a small company.",
            ["Tom ran to the station.", "Tom ran a marathon.", "Tom ran out of money."],
        ),
        ("Tom picked up the key.", ["Tom picked up his daughter.", "Tom picked up the language."]),
        ("The boy kicked the ball.", ["The miser kicked the bucket."]),
    ],
)
def test_a_taught_rule_leaves_other_uses_of_the_verb_alone(watson, sentence, others):
    tuning = taught(watson, sentence, "juggling")
    assert "Someone was juggling." in deductions(watson, sentence, tuning, 100)
    for other in others:
        assert deductions(watson, other, tuning, 100) == deductions(watson, other, None, 100)


@pytest.mark.parametrize("sentence", [STROLL, "The dog gave a growl.", "Tom picked up the key."])
def test_a_taught_rule_displaces_none(watson, sentence):
    def concluded(tuning):
        own = tuning.written_rules()
        clause = watson.analyse(sentence, own).clauses[0]
        book = "multiword" if clause.fixed else "frames"
        return {inference.rule for inference in watson.language.infer(book, clause, own)}

    before, after = concluded(Tuning()), concluded(taught(watson, sentence, "juggling"))
    assert before
    assert before < after


def test_what_watson_already_draws_needs_no_rule(watson):
    lesson = watson.scene_rule("take a stroll", "walk", [STROLL])
    assert (lesson.rule, lesson.known) == (None, True)
    assert lesson.examples == ((STROLL, "Two women walked in the park."),)
    again = watson.scene_rule("take a stroll", "chat", [STROLL], tuning=taught(watson, STROLL, "chatting"))
    assert (again.rule, again.known) == (None, True)


def test_sentences_without_the_predicate_teach_nothing(watson):
    lesson = watson.scene_rule("take a stroll", "chat", ["Tom took the key."])
    assert (lesson.rule, lesson.known) == (None, False)


def test_the_verb_links_are_those_of_wordnet(resources):
    assert VERB_LINKS.read_text(encoding="utf-8") == links(resources.nltk_data)
