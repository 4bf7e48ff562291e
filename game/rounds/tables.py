"""The rounds' tables. A round is a prompt with choices, and a reply gives a value to each choice shown.

| Kind | `sentence` | `subject` | A choice's `key` | A value |
|---|---|---|---|---|
| scene | of a story | its predicate | an action | 1 if ticked, else 0 |
| word | of a story | the word, as "tell-v" | a sense | a rating, 1 to 7 |
| implication | the gloss of `facts["sense"]` | the verb | another sense | 1 if implied, else 0 |

`replies` and `reply_values` are only ever added to. `voices` and `done` are derived from them.
"""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Float,
    Index,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from game.storage.schema import link, metadata, required, table

prompts = table(
    "prompts",
    required("kind", String),
    required("digest", String, unique=True),  # all versions of a story share a sentence's prompt
    link("story_id", "stories", nullable=True, index=True),  # an implication has none
    required("sentence", Text),
    Column("span_start", Integer),  # of the word in the sentence, in code points
    Column("span_end", Integer),
    required("subject", String),
    required("facts", JSON),  # what the parse says
    required("priority", Float),  # the highest are asked first
    required("voices", Integer, default=0),
    required("done", Boolean, default=False),
    required("stale", Boolean, default=False, index=True),  # a player's standing has changed
    required("created_at", DateTime),
    Index(None, "kind", "done", "voices", "priority"),
    Index(None, "kind", "subject"),
)

choices = table(
    "choices",
    link("prompt_id", "prompts"),
    required("key", String, index=True),
    required("text", Text),
    required("source", String),  # multiword, wordnet, frames, vectors, masked, decoy or write-in
    required("removed", Boolean, default=False),
    UniqueConstraint("prompt_id", "key"),
)

# A prompt put to a player: the state of the round, and the reason that none is put twice.
askings = table(
    "askings",
    link("prompt_id", "prompts", index=True),
    link("player_id", "players"),
    required("shown", JSON),  # the ids of the choices, in order
    required("state", String, default="open"),  # open, skipped, waiting (for others to agree) or answered
    Column("outcome", JSON(none_as_null=True)),  # the points, and why
    required("created_at", DateTime),
    UniqueConstraint("player_id", "prompt_id"),
)

replies = table(
    "replies",
    link("prompt_id", "prompts", index=True),
    link("player_id", "players"),
    Column("best", String),  # the key of the best sense; null for "none of these"
    required("careless", Boolean, default=False),  # it ticked the decoy or everything, and weighs nothing
    required("created_at", DateTime),
    UniqueConstraint("player_id", "prompt_id"),
)

reply_values = Table(
    "reply_values",
    metadata,
    link("reply_id", "replies", primary_key=True),
    link("choice_id", "choices", primary_key=True, index=True),
    required("value", Integer),
    required("written", Boolean, default=False),  # named by the player, not ticked
)

# What players have confirmed of a predicate in several sentences, for an admin to decide on.
proposals = table(
    "proposals",
    required("predicate", String),
    required("action", String),  # a choice's key
    required("text", Text),
    required("state", String),  # open, lapsed (the evidence has gone) or rejected
    Column("lesson", JSON(none_as_null=True)),  # the rule that Watson has drafted, and what it deduces
    required("created_at", DateTime),
    UniqueConstraint("predicate", "action"),
)
