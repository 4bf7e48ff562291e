"""The reports by name, with what each asks and what its figures cannot tell. Light to import."""

from typing import Literal, NamedTuple

Name = Literal["word-orders", "senses", "parse", "anaphora", "kenlm"]
WordsFirst = Literal["rejected", "common"]


class About(NamedTuple):
    title: str
    question: str
    caveat: str


_ASKED_LINES = (
    "Watson retells only the clauses that he trusts, and asks first about those that he built deductions on."
)
REPORTS: dict[Name, About] = {
    "word-orders": About(
        "Word orders",
        "Which orders of phrases sound right?",
        "Watson moves a phrase only where he expects it to work, so this is not how any sentence would fare "
        "in that order. In a longer chain, another step may be what made the nonsense.",
    ),
    "senses": About(
        "Senses",
        "Which WordNet senses occur in stories, and which do players reject?",
        "Only words that Watson swapped are seen, in the sense that he chose, and he avoids rare senses. "
        "Players judge the whole hypothesis: a right sense fails too if the new word or another step does.",
    ),
    "parse": About(
        "Parse quality",
        "How often is a clause read rightly?",
        f"{_ASKED_LINES} The parser may do worse on the rest. A rejected line may also be one that was read "
        "rightly and worded badly.",
    ),
    "anaphora": About(
        "Anaphora quality",
        "How often is a pronoun or an understood subject given to the right person or thing?",
        f"{_ASKED_LINES} A pronoun that he left alone is not counted. The links’ own rate assumes that "
        "clauses with a link are misparsed as often as those without; if they are harder, it is too low.",
    ),
    "kenlm": About(
        "KenLM score",
        "Does a low KenLM score predict nonsense?",
        "Players see only the hypotheses that were selected, partly by this very score. Most of what it "
        "rules out is never judged, so its worth over all candidates is likely to be greater than here.",
    ),
}
