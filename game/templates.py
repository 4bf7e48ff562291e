"""The templates of the pages and of the report."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from game.players.ranks import RANKS, rank_after, rank_at
from game.rounds.kinds import ROUNDS

WORDING = {
    "entailment": "Must be true",
    "neutral": "Can’t tell",
    "contradiction": "Can’t be true",
    "nonsense": "Nonsense",
}
HINTS = {
    "entailment": "Follows from the story",
    "neutral": "The story doesn’t say",
    "contradiction": "The story rules it out",
    "nonsense": "Nobody would say it",
}

templates = Environment(
    loader=PackageLoader("frontend"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(
    WORDING=WORDING, HINTS=HINTS, RANKS=RANKS, ROUNDS=ROUNDS, rank_at=rank_at, rank_after=rank_after
)
