"""What the votes say of Watson's rules. All but `rulings` and `incidents` can be derived again."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from game.storage.schema import link, metadata, required, table

COUNTS = ("shown", "votes", "judged", "agreed", "nonsense")
"""Of one pair, `judged` is 0 or 1, and the last two are the shares of its votes in thousandths."""
EVERY_VERSION = -1

# What hypotheses are made of.
parts = table(
    "parts",
    required("kind", String),  # module, chain, rule or sense
    required("name", String),
    UniqueConstraint("kind", "name"),
)

# One of Watson's pairs as it was last counted. The row outlives its pair until it is taken off the totals.
evidence = table(
    "evidence",
    Column("pair_id", ForeignKey("pairs.id", ondelete="SET NULL"), index=True),
    required("version", Integer),
    *(required(name, Integer) for name in COUNTS),
)

uses = Table(
    "uses",
    metadata,
    link("part_id", "parts", primary_key=True),
    link("evidence_id", "evidence", primary_key=True, index=True),
)

totals = Table(
    "totals",
    metadata,
    Column("version", Integer, primary_key=True, autoincrement=False),  # of the settings, or EVERY_VERSION
    link("part_id", "parts", primary_key=True, index=True),
    required("pairs", Integer),
    *(required(name, BigInteger) for name in COUNTS),
    required("agreed_at_most", Float),
    required("nonsense_at_least", Float),
)

# What has been learnt of a rule or sense.
lessons = Table(
    "lessons",
    metadata,
    link("part_id", "parts", primary_key=True),
    required("reliability", Float),
    required("doubt", Float),  # the probability that most of what it makes is unsound
    required("grounds", JSON),
    required("rejected", Boolean),  # and so retired
    Column("rejected_at", DateTime),  # kept when it comes back
)

# The last time that lessons were drawn: one row.
sittings = table(
    "sittings",
    required("token", String),
    required("basis", String),  # the sums that they were drawn from
    required("created_at", DateTime),
)

# What the ratings of glosses teach of a word.
leanings = Table(
    "leanings",
    metadata,
    Column("word", String, primary_key=True),  # as "tell-v"
    required("shifts", JSON),  # what is added to each sense's share
    required("moved", Float),  # the largest of them
    required("sentences", Integer),
    required("raters", Integer),
)

# What admins have said of a rule or sense. Only ever added to.
rulings = table(
    "overrulings",
    required("kind", String),
    required("name", String),
    required("action", String),  # pin, unpin or restore
    link("author_id", "players", nullable=True),  # null at the command line
    required("last_pair", Integer),  # a restoration sets aside the pairs up to this one
    required("created_at", DateTime),
)

incidents = table(
    "incidents",
    required("kind", String, index=True),  # module, worker or barren
    Column("module", String),
    required("message", Text),
    link("story_id", "stories", nullable=True, index=True),
    required("rules_version", Integer),
    required("created_at", DateTime, index=True),
)
