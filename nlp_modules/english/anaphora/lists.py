"""The pronouns, and the word lists of anaphora.toml."""

from functools import cache

from nlp_modules.english.data import split, table

FORMS = {
    "he": "he him his himself",
    "she": "she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves",
}
# Each form of a third-person pronoun, with its nominative.
PRONOUNS = {form: nominative for nominative, forms in FORMS.items() for form in forms.split()}


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(split(table("anaphora")[name]))
