import pytest

from nlp_modules.words.categories import categories, possible_categories


@pytest.mark.parametrize(
    ("text", "hypothesis"),
    [
        ("Tom came in his new coupe.", "Tom came in his new car."),
        ("The student fed the dog.", "The student fed an animal."),
        ("The burglar opened the window.", "The criminal opened the window."),
        ("Two women carried knives.", "Two women carried weapons."),
        ("Ann ate an apple.", "Ann ate fruit."),
        ("Ann rode a small elephant.", "Ann rode an animal."),
        ("Tom washed his dog.", "Tom washed an animal."),
        ("Ann visited her uncle.", "Ann visited her relative."),
        ("The children played chess.", "The children played a game."),
        ("A little girl is singing.", "A child is singing."),
        ("Tom ate the chicken.", "Tom ate meat."),
        ("Tom chased the chickens.", "Tom chased birds."),
        ("Tom devoured a sandwich.", "Tom ate a sandwich."),
        ("Tom devoured a novel.", "Tom read a novel."),
        ("The cook was stabbed by the butler.", "The cook was attacked by the butler."),
        ("The farmer was furious.", "The farmer was angry."),
        ("Nobody saw a dog.", "Nobody saw a puppy."),
        ("The robber did not have a gun.", "The robber did not have a pistol."),
    ],
)
def test_fires(deduce, text, hypothesis):
    assert deduce(text, "hypernyms").get(hypothesis) == "entailment"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Nobody saw a dog.", "animal"),
        ("Tom did not come in his coupe.", "car"),
        ("Tom did not sprint.", "run"),
        ("The farmer was not furious.", "angry"),
        ("Every sailor carried a knife.", "person"),
        ("Tom sold a fake diamond.", "gem"),
        ("Anna ate a hot dog.", "animal"),
        ("Tom devoured a novel.", "ate"),
        ("Tom chased the chickens.", "meat"),
        ("Tom invited his friends.", "people"),
        ("The butler hit the maid.", "servant"),
        ("Ann works at the hospital.", "building"),
        ("Ann came by train.", "vehicle"),
        ("Ann made the bed.", "furniture"),
        ("Ann cut the bread with a knife.", "weapon"),
        ("Ann drank a cocktail.", "a drink"),
        ("Ann fed the sheep.", "an animal"),
        ("Ann saw a pack of wolves.", "animal"),
    ],
)
def test_declines(deduce, text, word):
    assert [hypothesis for hypothesis in deduce(text, "hypernyms") if word in hypothesis] == []


def test_a_category_is_negated_only_if_the_story_has_one_of_its_kind(deduce):
    false = "The servant did not scream."
    assert deduce("The maid screamed.", "hypernyms", "negation")[false] == "contradiction"
    assert false not in deduce("The maid screamed. The butler laughed.", "hypernyms", "negation")


def test_a_step_names_its_sense(watson):
    study = watson.study("Tom came in his coupe.", modules=["hypernyms"])
    steps = {(step.rule, step.reason) for hypothesis in study.hypotheses for step in hypothesis.steps}
    assert ("car.n.01: coupe > car", "A coupe is a kind of car.") in steps


def test_every_typical_kind_belongs_to_its_category(watson):
    language = watson.language
    strays = [
        (kind, category.word)
        for category in categories(language).values()
        for kind in category.kinds
        if category not in dict(possible_categories(kind, language))
    ]
    assert strays == []


def test_every_category_names_real_senses(watson):
    names = [name for category in categories(watson.language).values() for name in category.senses]
    assert [watson.language.lexicon.sense(name).name for name in names] == names
