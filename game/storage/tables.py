"""The schema. Times are UTC.

`judgments`, `withdrawals`, `grades` and `ledger` are only ever added to. The totals on `players` and
the labels on `pairs` are derived from them, and kept so that a verdict costs few queries.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)
from sqlalchemy.sql.schema import SchemaItem

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)


def _table(name: str, *items: SchemaItem) -> Table:
    # Ids are published, so SQLite must not hand out a deleted row's id again.
    return Table(name, metadata, Column("id", Integer, primary_key=True), *items, sqlite_autoincrement=True)


def _column(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, **{"nullable": False, **options})


def _link(name: str, target: str, **options: Any) -> Column[Any]:
    return _column(name, ForeignKey(f"{target}.id", ondelete="CASCADE"), **options)


players = _table(
    "players",
    _column("pseudonym", String, unique=True),  # all that an export says of a player
    Column("name", String),  # a guest has none
    Column("name_key", String, unique=True),
    Column("password_hash", String),
    _column("role", String, default="player"),
    _column("state", String, default="active"),  # active, banned or deleted
    _column("origin", String),  # a keyed hash of the address that the player arrived from
    _column("created_at", DateTime),
    _column("points", Integer, default=0, index=True),
    _column("week", String, default=""),
    _column("week_points", Integer, default=0),
    _column("answers", Integer, default=0),
    Column("answers_at_fee", Integer),  # `answers` when an old story was last paid for
    Column("last_day", Date),
    _column("echoes", Integer, default=0),  # on `last_day`
    _column("streak", Integer, default=0),
    _column("best_streak", Integer, default=0),
    _column("tally", JSON),
    _column("trust", Float),
    _column("missed", Boolean, default=False),
    Index(None, "week", "week_points"),
)

sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", String, primary_key=True),
    _link("player_id", "players", index=True),
    _column("created_at", DateTime),
)

stories = _table(
    "stories",
    _column("slug", String, unique=True),  # in links, so that stories cannot be walked by number
    _column("digest", String, unique=True),
    _column("text", Text),
    _column("language", String),
    Column("title", String, index=True),  # only the mysteries that ship with the game have one
    _link("author_id", "players", nullable=True, index=True),
    _link("parent_id", "stories", nullable=True, index=True),  # the version that this one adds to
    _column("family", String, index=True),  # shared by all versions and near copies of a story
    # Public, held or hidden. With an index, SQLite would choose a case by walking every public story.
    _column("status", String, default="public"),
    Column("held_for", String),
    _column("clauses", Integer),
    _column("verbs", Integer),
    _column("names", Integer),
    Column("told_on", Date),  # the day from which Watson counted "yesterday"; the mysteries have none
    _column("created_at", DateTime),
)

# A hash of every run of words ever told, with the first story to use it: none is paid for twice.
shingles = Table(
    "shingles",
    metadata,
    Column("digest", BigInteger, primary_key=True, autoincrement=False),
    _link("story_id", "stories", index=True),
)

lines = _table(
    "lines",
    _link("story_id", "stories", index=True),
    _column("clause", Integer),
    _column("text", Text),
    _column("resolved", Boolean),
    _column("asked", Boolean),  # of a long retelling, only a few lines are put to players
    _column("asked_of_teller", Boolean),  # those, and some more
)

marks = _table(
    "marks",
    _link("line_id", "lines", index=True),
    _link("player_id", "players"),
    _column("confirmed", Boolean),
    _column("corrected", Boolean, default=False),
    _column("created_at", DateTime),
    UniqueConstraint("player_id", "line_id"),
)

pairs = _table(
    "pairs",
    _link("story_id", "stories", index=True),
    _column("text", Text),
    _column("source", String),  # watson, correction, starter or admin
    _link("author_id", "players", nullable=True, index=True),
    _column("level", Integer, default=1),
    Column("clause", Integer),
    Column("expected", String),
    Column("score", Float),
    _column("steps", JSON, default=[]),
    _column("dated", Boolean, default=False),  # it can be judged only with the story's `told_on`
    _column("rules_version", Integer),
    _column("created_at", DateTime),
    Column("lestrade", String, index=True),
    Column("lestrade_confidence", Float),
    Column("gold", String),  # the answer, when the pair serves as a check
    Column("gold_source", String),  # starter, admin or consensus
    _column("status", String, default="open"),  # open, settled or disputed
    Column("label", String),
    Column("confidence", Float),
    _column("priority", Float, index=True),  # what one more vote would teach; 0 when none is wanted
    _column("stale", Boolean, default=False, index=True),  # a voter's standing has changed
    _column("hidden", Boolean, default=False),
    Index(None, "gold_source", "id"),
)

cases = _table(
    "cases",
    _link("player_id", "players"),
    _link("story_id", "stories"),
    _column("kind", String),  # told, assigned, daily or shared
    _column("origin", String),
    _column("echo", Boolean),  # chosen after another player at the same address had opened it
    _column("fee", Integer),
    Column("unpaid", String),  # why the story earned nothing
    _column("pays", Boolean),  # whether its judgments do
    _column("rejected", JSON),  # the clauses whose retelling the player rejected
    Column("guess", Text),  # the player's answer to a mystery's closing question
    _column("created_at", DateTime),
    Column("closed_at", DateTime),
    Index(None, "player_id", "story_id"),
    Index(None, "story_id", "origin"),
)

# A pair put to a player: the state of the dialogue, and the reason that none is put twice.
turns = _table(
    "turns",
    _link("case_id", "cases"),
    _link("pair_id", "pairs", index=True),
    _link("player_id", "players"),
    _column("number", Integer),
    Column("answer", String),  # a verdict or "skip"; null while the player thinks
    Column("judgment_id", Integer),
    _column("points", Integer, default=0),
    Column("shown", JSON(none_as_null=True)),  # what the player was told after the verdict
    _column("revealed", Boolean, default=False),
    _column("undone", Boolean, default=False),
    _column("corrected", Boolean, default=False),
    UniqueConstraint("player_id", "pair_id"),
    UniqueConstraint("case_id", "number"),
)

judgments = _table(
    "judgments",
    _link("pair_id", "pairs", index=True),
    _link("player_id", "players", index=True),
    _column("verdict", String),
    _column("echo", Boolean, default=False),
    _column("created_at", DateTime),
)

withdrawals = Table(
    "withdrawals",
    metadata,
    _link("judgment_id", "judgments", primary_key=True),
    _column("created_at", DateTime),
)

grades = _table(
    "grades",
    _link("pair_id", "pairs"),
    _link("player_id", "players"),
    _column("verdict", String),
    _column("truth", String),
    UniqueConstraint("pair_id", "player_id"),
)

# Points outlive the story that earned them, so the causes are no foreign keys.
ledger = _table(
    "ledger",
    _link("player_id", "players"),
    _column("points", Integer),
    _column("reason", String),
    Column("pair_id", Integer, index=True),
    Column("judgment_id", Integer),
    _column("created_at", DateTime),
    Index(None, "player_id", "reason"),
)

reports = _table(
    "reports",
    _link("story_id", "stories"),
    _link("player_id", "players"),
    _column("reason", Text),
    _column("open", Boolean, default=True, index=True),
    _column("created_at", DateTime),
    UniqueConstraint("story_id", "player_id"),
)

options = Table("options", metadata, Column("name", String, primary_key=True), _column("value", Text))
