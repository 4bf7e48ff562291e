"""Prompts with known choices, and players who answer them by their text."""

from game.players import ledger
from game.rounds import prompts
from game.rounds.prompts import DECOY, Choice

TRUE = ("walking", "moving")
FALSE = ("eating", "sleeping", "singing", "reading")
ABSURD = "knitting"
KEYS = ("walk", "move", "eat", "sleep", "sing", "read", "knit")
GLOSSES = {
    "bank.n.01": "the side of a river",
    "bank.n.02": "a firm that keeps money",
    "bank.n.03": "a long ridge",
}
RIVER = {"the side of a river": 7, "a firm that keeps money": 1, "a long ridge": 3}


def add_scene(database, sentence="Tom took a stroll.", predicate="take a stroll", story_id=1):
    offered = [
        Choice(key, f"someone is {action}", DECOY if action == ABSURD else "wordnet")
        for key, action in zip(KEYS, (*TRUE, *FALSE, ABSURD), strict=True)
    ]
    with database.write() as tx:
        return prompts.add(
            tx, "scene", story_id=story_id, sentence=sentence, subject=predicate, offered=offered
        )


def add_word(database, sentence="🦆 Tom sat on the bank."):
    start = sentence.index("bank")
    offered = [Choice(*sense, "wordnet") for sense in GLOSSES.items()]
    with database.write() as tx:
        return prompts.add(
            tx,
            "word",
            story_id=1,
            sentence=sentence,
            subject="bank-n",
            offered=offered,
            span=(start, start + 4),
        )


def add_implication(database):
    with database.write() as tx:
        return prompts.add(
            tx,
            "implication",
            story_id=None,
            sentence="someone moves fast on foot",
            subject="run-v",
            offered=[Choice("run.v.34", "someone travels", "wordnet")],
            facts={"sense": "run.v.01"},
        )


def promote(player, points=120):
    with player.database.write() as tx:
        ledger.pay(tx, player.id, points, "judgment")
    return player


def take(player, name="scene", status=200):
    return player.post("/api/rounds", {"round": name}, status)


def send(player, asked, status=200, **body):
    return player.post(f"/api/rounds/{asked['id']}/reply", body, status)


def picture(player, ticks=TRUE, written=(), asked=None, status=200):
    asked = asked or take(player)
    values = [int(text.endswith(tuple(ticks))) for text in asked["choices"]]
    return send(player, asked, status, values=values, written=written)


def rate(player, ratings=RIVER, best="the side of a river", status=200):
    asked = take(player, "word")
    shown = asked["choices"]
    return send(
        player, asked, status, values=[ratings[text] for text in shown], best=best and shown.index(best)
    )
