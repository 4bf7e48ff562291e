"""Put a story to Watson as the game would, and pick out from his workings what an admin asks to see."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, NamedTuple, cast

from pydantic import BaseModel, Field
from sqlalchemy import select

from game.dataset.votes import arrived
from game.errors import NotFound, Refusal
from game.play.wording import tidy
from game.storage.database import Tx
from game.storage.tables import stories
from game.tuning.briefs import live_brief
from generation.results import Outcome, Study
from generation.workings import Attempt, Workings
from nlp_modules.module import LEVELS, registry

# Watson has a lower limit of his own, and words for it.
MOST_CHARACTERS = 100_000

# A name for each outcome, and why it came about.
OUTCOMES = {
    Outcome.KEPT: ("Kept", "Watson offers it."),
    Outcome.OUTRANKED: ("Outranked", "Sound, but others suited the case better."),
    Outcome.MISFIT: ("Misfit", "The masked model turned it down."),
    Outcome.WEAK: ("Weak", "Its merit is too low for a case that is nearly full."),
    Outcome.POOR: ("Poor", "Its merit is too low for any case."),
    Outcome.UNWANTED_LABEL: ("Unwanted label", "The label mix gives this label no share."),
    Outcome.CONFLICT: ("Conflict", "Two chains give this sentence different labels."),
    Outcome.DUPLICATE: ("Duplicate", "Another chain, at least as good, makes the same sentence."),
    Outcome.BLOCKED_WORD: ("Blocked word", "It has a word that is blocked."),
    Outcome.OFFENSIVE: ("Offensive", "It brings in an offensive word."),
    Outcome.GARBLED: ("Garbled", "It has quoted speech, a word said twice or a loose end."),
    Outcome.VERBATIM: ("Verbatim", "The story has this very sentence."),
    Outcome.TOO_LONG: ("Too long", "It is too long to judge at a glance."),
    Outcome.RETIRED: ("Retired", "The votes have retired its rule or sense."),
    Outcome.BLOCKED_SENSE: ("Blocked sense", "Its sense is blocked."),
    Outcome.BLOCKED_RULE: ("Blocked rule", "Its rule is blocked."),
    Outcome.NO_LABEL: ("No label", "Its steps’ relations compose to no label."),
}
DROPPED = "dropped"


class Wish(BaseModel):
    """A story, typed or stored, and which of its candidates to show."""

    text: str = Field(default="", max_length=MOST_CHARACTERS)
    story: int | None = Field(default=None, ge=0, lt=2**31)
    level: int = Field(default=LEVELS[-1], ge=LEVELS[0], le=LEVELS[-1])
    module: str = Field(default="", max_length=200)
    outcome: Outcome | Literal["", "dropped"] = ""


class Task(NamedTuple):
    text: str
    version: int
    options: dict[str, Any]
    """For `Watson.study`."""


def task(tx: Tx, wish: Wish) -> Task:
    """What the game would ask of Watson under the live settings, and his workings too."""
    if wish.module and wish.module not in registry():
        raise Refusal(f"There is no module {wish.module!r}; there are: {', '.join(registry())}.")
    text, told_on = tidy(wish.text), cast(date | None, tx.now.date())
    if wish.story is not None:
        if text:
            raise Refusal("Give a text or the number of a stored story, not both.")
        stored = tx.all(select(stories).where(stories.c.id == wish.story, arrived(stories)))
        if not stored:
            raise NotFound(f"There is no story {wish.story}.")
        text, told_on = stored[0].text, stored[0].told_on
    brief = live_brief(tx)
    return Task(
        text, brief.version.number, brief.options | {"level": wish.level, "told_on": told_on, "explain": True}
    )


def workings_of(study: Study) -> Workings:
    assert study.workings is not None
    return study.workings


def chosen(attempts: Sequence[Attempt], wish: Wish) -> list[Attempt]:
    """Those with a step by the module, and with the outcome."""
    groups = {"": set(Outcome), DROPPED: set(Outcome) - {Outcome.KEPT}}
    outcomes, module = groups.get(wish.outcome) or {Outcome(wish.outcome)}, wish.module
    return [
        attempt
        for attempt in attempts
        if attempt.outcome in outcomes and (not module or module in modules_of(attempt))
    ]


def modules_of(attempt: Attempt) -> list[str]:
    return [step.module for step in attempt.steps]


def module_choices(attempts: Sequence[Attempt]) -> list[tuple[str, str]]:
    counts = Counter(module for attempt in attempts for module in modules_of(attempt))
    return [("", "Any"), *((name, f"{name} ({counts[name]})") for name in registry())]


def outcome_choices(attempts: Sequence[Attempt], wish: Wish) -> list[tuple[str, str]]:
    counts = Counter(attempt.outcome for attempt in attempts)
    met = (outcome for outcome in Outcome if counts[outcome] or outcome == wish.outcome)
    return [
        ("", "Any"),
        (DROPPED, "Any but kept"),
        *((one, f"{OUTCOMES[one][0]} ({counts[one]})") for one in met),
    ]


def why(attempt: Attempt) -> str:
    reason = OUTCOMES[attempt.outcome][1]
    return f"{reason.removesuffix('.')}: {attempt.detail}." if attempt.detail else reason


def record(study: Study, version: int, wish: Wish) -> dict[str, Any]:
    """The workings as JSON holds them."""
    workings = workings_of(study)
    attempts = chosen(workings.attempts, wish)
    return {
        "text": study.text,
        "version": version,
        "clauses": _plain(workings.clauses),
        "pronouns": _plain(workings.pronouns),
        "candidates": [_plain(attempt) | {"why": why(attempt)} for attempt in attempts],
        "failures": [{"module": failure.module, "error": failure.error} for failure in study.failures],
    }


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(part) for name, part in value._asdict().items()}
    return [_plain(part) for part in value] if isinstance(value, tuple) else value
