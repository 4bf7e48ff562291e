"""Replies to the word round, in which senses whose glosses imply each other compete."""

import random
from itertools import combinations

from game.rounds import prompts
from game.rounds.tables import choices, replies, reply_values
from generation import glossary

VERBS = ("tell", "say", "add", "fold", "live")


def reply(tx, prompt_id, player_id, values, best=None):
    reply_id = tx.insert(replies, prompt_id=prompt_id, player_id=player_id, best=best, created_at=tx.now)
    for choice in tx.all(choices.select().where(choices.c.prompt_id == prompt_id)):
        tx.insert(reply_values, reply_id=reply_id, choice_id=choice.id, value=values[choice.key])


def rate(tx, story_id, player_ids, sentences=12, verbs=VERBS):
    rng = random.Random(5)
    for verb in verbs:
        offered = [prompts.Choice(one.name, one.gloss, "wordnet") for one in glossary.senses(verb, "v")[:3]]
        about = {"subject": f"{verb}-v"}
        for one, other in combinations(offered, 2):
            asked = {"story_id": None, "sentence": one.text, "offered": [other], "facts": {"sense": one.key}}
            prompt_id = prompts.add(tx, "implication", **about, **asked)
            for player_id in player_ids:
                reply(tx, prompt_id, player_id, {other.key: int(other == offered[1])})
        for number in range(sentences):
            facts = {"finite": number % 3 > 0, "missing_subject": number % 4 == 0, "missing_object": False}
            asked = {"story_id": story_id, "offered": offered, "facts": facts}
            prompt_id = prompts.add(tx, "word", sentence=f"=<i>They {verb} it, {number}.", **about, **asked)
            levels = (6, 5, 1) if number % 3 else (1, 1, 6)
            for player_id in player_ids:
                values = {
                    one.key: level + rng.randint(0, 1) for one, level in zip(offered, levels, strict=True)
                }
                best = max(reversed(values), key=values.get) if rng.random() < 0.9 else None
                reply(tx, prompt_id, player_id, values, best)
