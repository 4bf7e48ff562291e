"""What players type, tidied and compared; and what Watson says when he cannot use it."""

import re

from game.errors import Refusal
from nlp_modules.errors import EmptyStory, NoClause, StoryError, StoryTooLong, WrongLanguage

# Control characters, and the overrides that would turn the text around them back to front.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
WORD = re.compile(r"[^\W_]+")

WATSON_SAYS: dict[type[StoryError], str] = {
    EmptyStory: "You are silent, Holmes. Give me a sentence or two to work on.",
    NoClause: (
        "I have the words, Holmes, but nothing happens in them. Tell me who did what: "
        "“The butler hid the key.”"
    ),
    WrongLanguage: "You forget that I have only English, Holmes. Would you tell it again in that?",
    StoryTooLong: "Slower, Holmes! My notebook holds {limit:,} characters a case. Could you shorten it?",
}


def tidy(text: str) -> str:
    return UNPRINTABLE.sub(" ", text.replace("\r\n", "\n")).strip()


def words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def gist(text: str) -> str:
    """Equal for sentences that differ only in capitals, spacing and punctuation."""
    return " ".join(words(text))


def in_watsons_voice(error: StoryError, limit: int) -> Refusal:
    return Refusal(WATSON_SAYS.get(type(error), WATSON_SAYS[NoClause]).format(limit=limit))
