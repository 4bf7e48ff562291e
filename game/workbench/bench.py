"""Put a story to Watson as the game would, and pick out from his workings what an admin asks to see."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from game.storage.database import Tx
from generation.results import Outcome, Study
from generation.workings import Attempt, Workings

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


def options(tx: Tx) -> dict[str, Any]:
    """The arguments of `Watson.study` under the live settings, with his workings asked for."""
    return {"top": tx.rules.pairs_a_story, "told_on": tx.now.date(), "explain": True}


def workings_of(study: Study) -> Workings:
    assert study.workings is not None
    return study.workings


def chosen(attempts: Sequence[Attempt], module: str | None, outcome: str | None) -> list[Attempt]:
    """Those with a step by the module, and with the outcome; "dropped" is any but "kept"."""
    outcomes = (
        set(Outcome) - {Outcome.KEPT} if outcome == "dropped" else {outcome} if outcome else set(Outcome)
    )
    return [
        attempt
        for attempt in attempts
        if attempt.outcome in outcomes and (not module or module in modules_of(attempt))
    ]


def modules_of(attempt: Attempt) -> list[str]:
    return [step.module for step in attempt.steps]


def by_module(attempts: Sequence[Attempt]) -> Counter[str]:
    return Counter(module for attempt in attempts for module in modules_of(attempt))


def why(attempt: Attempt) -> str:
    reason = OUTCOMES[attempt.outcome][1]
    return f"{reason.removesuffix('.')}: {attempt.detail}." if attempt.detail else reason


def record(study: Study, version: int, module: str | None, outcome: str | None) -> dict[str, Any]:
    """The workings as JSON holds them."""
    workings = workings_of(study)
    attempts = chosen(workings.attempts, module, outcome)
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
