"""Studies, their participants, and researchers' rulings. Outside ids are stored here and nowhere else."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Index,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
    literal_column,
)

from game.storage.schema import link, metadata, required, table
from game.storage.tables import pairs

# The game chooses its cases through these indexes, and so never walks over a large import.
# A partial index is used only by a query that spells its condition out, with no parameter.
IMPORTED = pairs.c.source == literal_column("'import'")
UNLIMITED = ~IMPORTED & pairs.c.votes_wanted.is_(None)
for name, column, where in (
    ("own", pairs.c.priority, ~IMPORTED),
    ("imported", pairs.c.priority, IMPORTED),
    ("unlimited", pairs.c.id, UNLIMITED),
):
    Index(f"ix_pairs_{name}", column, sqlite_where=where, postgresql_where=where)

studies = table(
    "studies",
    required("name", String, unique=True),
    required("slug", String, unique=True),  # in the link, so that only those invited can find it
    link("collection_id", "collections"),
    required("state", String, default="open"),  # open, paused or closed
    required("quota", Integer),
    required("checks", Integer),  # how many of the quota
    required("consent", Text),
    required("licence", String),  # as it stood when the study began: what the participants agreed to
    required("needs_id", Boolean),
    required("code", String),
    Column("redirect", Text),
    required("created_at", DateTime),
)

# A row is written when consent is given, and not before.
participants = table(
    "participants",
    link("study_id", "studies"),
    link("player_id", "players", index=True),
    Column("outside_id", String),
    Column("outside_key", String, index=True),  # the same without letter case
    Column("outside_study", String),
    Column("outside_session", String),
    Column("token_hash", String, index=True),  # of the secret that the consenting browser keeps
    required("consented_at", DateTime),
    required("verdicts", Integer, default=0),
    required("skips", Integer, default=0),
    required("checks", Integer, default=0),
    required("checks_right", Integer, default=0),
    Column("finished_at", DateTime),
    Column("ending", String),  # quota, ran out or closed
    UniqueConstraint("study_id", "player_id"),
)

# A pair put to a participant. One person is never asked about a pair twice, whatever the study.
study_turns = table(
    "study_turns",
    link("participant_id", "participants"),
    link("player_id", "players"),
    link("pair_id", "pairs"),
    required("number", Integer),
    required("asked_at", DateTime),
    Column("answer", String),  # a verdict or "skip"; null while the participant thinks
    Column("judgment_id", Integer),
    required("undone", Boolean),
    Column("passed", Boolean),  # null unless the pair was a check
    UniqueConstraint("player_id", "pair_id"),
    UniqueConstraint("participant_id", "number"),
    Index(None, "pair_id", "asked_at"),
)

# The pairs of each collection that has a study, indexed so that the next is found without sorting them.
study_queue = Table(
    "study_queue",
    metadata,
    link("collection_id", "collections", primary_key=True),
    link("pair_id", "pairs", primary_key=True, index=True),
    Column("voices", Integer),  # null when no more are wanted
    Column("gold", String),
    required("place", Integer),  # drawn by lot
    Index(None, "collection_id", "voices", "place"),
    Index(None, "collection_id", "gold", "place"),
)

# Only ever added to. The last row of a pair says how it stands.
rulings = table(
    "rulings",
    link("pair_id", "pairs", index=True),
    link("researcher_id", "players", nullable=True),  # null for someone at the server's terminal
    Column("label", String),  # null when a ruling is taken back
    required("before", JSON),  # the pair's columns without any ruling
    required("created_at", DateTime),
)
