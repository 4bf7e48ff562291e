"""Everyday places: what happens in the kitchen happens indoors, and a wedding may be indoors or out."""

from collections.abc import Iterator
from functools import cache

from nlp_modules.language import Language
from nlp_modules.module import Context, Relation
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role, Word
from nlp_modules.variety import pick
from nlp_modules.word_lists import listed

# How each list of places stands to "indoors" and to "outdoors".
SETTINGS = {
    "indoors": (Relation.FORWARD, Relation.ALTERNATION),
    "outdoors": (Relation.ALTERNATION, Relation.FORWARD),
    "either": (Relation.INDEPENDENT, Relation.INDEPENDENT),
}


def settings(phrase: Phrase, clause: Clause, context: Context) -> Iterator[tuple[Phrase, Relation, str]]:
    """The adverbs that can stand for a phrase, each with its relation and rule."""
    language = context.language
    key = f"{phrase.marker} {(phrase.head.text or phrase.head.lemma).lower()}"
    kind = next((kind for kind in SETTINGS if key in listed(language, f"places.everyday.{kind}")), None)
    if kind is None or not _says_where(phrase, clause, language):
        return
    # A story with a party and a garden may well have settled it.
    if kind == "either" and context.story.lemmas & _settled(language):
        return
    wordings = language.table("places")["wordings"]
    said = list(zip((wordings["indoors"], wordings["outdoors"]), SETTINGS[kind], strict=True))
    if key in listed(language, "places.everyday.any_floor") and context.story.lemmas.isdisjoint(
        wordings["floors"]
    ):
        said += [(floor, Relation.INDEPENDENT) for floor in pick(wordings["floors"], 1, context.story)]
    for word, relation in said:
        adverb = Phrase(Role.ADVERBIAL, Kind.ADVERB, Word.new(word), types=frozenset({"place"}))
        yield adverb, relation, f"{key}:{word}"


@cache
def _settled(language: Language) -> frozenset[str]:
    """The nouns of the places that are surely indoors or surely outdoors."""
    keys = listed(language, "places.everyday.indoors") | listed(language, "places.everyday.outdoors")
    return frozenset(key.split()[-1] for key in keys)


def _says_where(phrase: Phrase, clause: Clause, language: Language) -> bool:
    """And alone does: not in "arrived at the park", "on a bench in the park" or "in the indoor garden"."""
    if phrase.monotone is not Monotone.UP or phrase.conjuncts or phrase.tail or phrase.unsure or clause.fixed:
        return False
    if clause.verb.lemma in listed(language, "places.uses.bound_to_marker"):
        return False
    if any(part.head.lemma in listed(language, "places.everyday.qualifiers") for part in phrase.modifiers):
        return False
    others = [p for p in clause.phrases if p is not phrase and "time" not in p.types]
    return not any(
        p.marker in language.words("place_markers")
        or p.head.lemma in listed(language, "places.everyday.adverbs")
        for p in others
    )
