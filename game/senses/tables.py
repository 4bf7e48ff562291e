"""What fills the slots of verbs in stories. All of it is derived, and goes with its story."""

from sqlalchemy import LargeBinary, String, Table

from game.storage.schema import link, metadata, required

gathered_stories = Table("gathered_stories", metadata, link("story_id", "stories", primary_key=True))

fillings = Table(
    "fillings",
    metadata,
    link("story_id", "stories", primary_key=True),
    required("verb", String, primary_key=True, index=True),
    required("slot", String, primary_key=True),
    required("word", String, primary_key=True),  # a noun that WordNet has, or a name's type
)

# The parser's, kept so that a distance can be measured without it.
word_vectors = Table(
    "word_vectors",
    metadata,
    required("word", String, primary_key=True),
    required("vector", LargeBinary),  # little-endian float32
)
