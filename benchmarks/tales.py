"""As many different three-sentence stories as a benchmark needs, from a seed."""

import random

PEOPLE = "Alice Arthur Beatrice Charles Edith Edward Florence George Harriet Henry Martha Oliver Rose Walter"
TRADES = "baker banker butler cook doctor farmer gardener lawyer maid nurse porter sailor soldier teacher"
THINGS = "book bottle box clock coat diamond hat key knife lamp letter map necklace painting ring violin"
KINDS = "beautiful broken cheap dirty heavy large old small strange valuable wet wooden"
PLACES = "barn cellar church garden harbour hotel kitchen library market museum shop station theatre"
TIMES = ["at midnight", "before dawn", "on Monday", "after dinner", "last night", "in the morning"]

OPENINGS = [
    "{name} bought a {kind} {thing} from the {trade} {time}.",
    "The {trade} gave {name} a {kind} {thing} in the {place}.",
    "{name} found the {trade}'s {kind} {thing} behind the {place}.",
    "{name} stole two {kind} {thing}s from the {place} {time}.",
]
MIDDLES = [
    "The {trade} followed {other} to the {place} {time}.",
    "{other} refused to sell the {kind} {thing} to the {trade}.",
    "{other} hid the {thing} in the {kind} {place}.",
    "The {trade} did not notice {other} near the {place}.",
]
ENDINGS = [
    "{name} returned the {thing} to the {trade} {time}.",
    "The {trade} knew that {other} had lost the {thing}.",
    "{other} left the {place} with a {kind} {thing}.",
    "The police arrested the {trade} in the {place} {time}.",
]


def tale(rng: random.Random) -> str:
    name, other = rng.sample(PEOPLE.split(), 2)
    lists = {"trade": TRADES, "thing": THINGS, "kind": KINDS, "place": PLACES}

    def sentence(patterns: list[str]) -> str:
        words = {slot: rng.choice(choices.split()) for slot, choices in lists.items()}
        return rng.choice(patterns).format(name=name, other=other, time=rng.choice(TIMES), **words)

    text = " ".join(sentence(patterns) for patterns in (OPENINGS, MIDDLES, ENDINGS))
    return text.replace(" a old", " an old").replace("boxs", "boxes").replace("knifes", "knives")
