"""What a player names is screened and put into Watson's words, or refused with a reason."""

from collections.abc import Callable, Sequence

from game.errors import Refusal
from game.moderation.screening import objection
from game.play.wording import tidy
from game.rounds.prompts import WRITE_IN, Choice
from game.storage.database import Record
from generation.scenes import Action, NoAction
from generation.tuning import Tuning

UNFIT = "I would rather not put that in my notebook, Holmes. Name another action."


def to_read(asked: Record, typed: Sequence[str]) -> list[str]:
    """Nothing, if the reply is a retry."""
    texts = [text for text in map(tidy, typed) if text]
    if texts and asked.kind != "scene":
        raise Refusal("Only a scene takes write-ins.")
    return texts if asked.state == "open" else []


def read(typed: Sequence[str], call: Callable[..., Action], tuning: Tuning) -> list[Choice]:
    found = []
    for text in typed:
        if objection(text):
            raise Refusal(UNFIT)
        try:
            action = call(text, method="action", tuning=tuning)
        except NoAction as error:
            raise Refusal(f"“{text}”: {error}") from None
        if objection(action.text):  # mending a spelling may have made it so
            raise Refusal(UNFIT)
        found.append(Choice(action.key, action.text, WRITE_IN))
    return found
