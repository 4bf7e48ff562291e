"""Find the place names of a clause, and how each is used: to be in Paris is to be in France, but to leave Paris
is not to leave France.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache

from nlp_modules.gazetteer import Site, gazetteer
from nlp_modules.language import Language
from nlp_modules.module import Context
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role
from nlp_modules.word_lists import entries


class Use(Enum):
    WITHIN = auto()  # in Paris, a man from Paris
    SITED = auto()  # a Paris hotel
    FAR = auto()  # flew to Paris
    NEAR = auto()  # went to Paris
    BESIDE = auto()  # left Paris, near Paris


@cache
def _uses(language: Language) -> dict[str, frozenset[str]]:
    table = language.table("places")
    return {
        name: frozenset(entries(words))
        for name, words in (table["uses"] | {"people": table["also_people"]}).items()
    }


def mentions(clause: Clause, context: Context) -> Iterator[tuple[Phrase, Site, Use]]:
    """For a compound, the phrase is the whole: "a Paris hotel"."""
    if not context.story.names:
        return
    for top in clause.phrases:
        yield from _within(top, None, clause, context)


def _within(
    phrase: Phrase, host: Phrase | None, clause: Clause, context: Context
) -> Iterator[tuple[Phrase, Site, Use]]:
    if phrase.monotone is not Monotone.UP or phrase.conjuncts:
        return
    language = context.language
    if phrase.kind is Kind.NAME and not (phrase.modifiers or phrase.owner or phrase.pronoun):
        site = gazetteer(language).find(phrase)
        use = site and _use(phrase, site, host, clause, language)
        if site and use and is_surely_place(phrase, site, context):
            yield phrase, site, use
    elif phrase.modifiers and phrase.head.lemma in _uses(language)["sited"] and not phrase.owner:
        site = gazetteer(language).find(phrase.modifiers[-1])
        if site and site.kind == "cities" and is_surely_place(phrase.modifiers[-1], site, context):
            yield phrase, site, Use.SITED
    for part in phrase.tail:
        if part.role is Role.OBLIQUE:
            yield from _within(part, phrase, clause, context)


def is_surely_place(phrase: Phrase, site: Site, context: Context) -> bool:
    """No other mention may show the name to be a person's, an animal's, or that of a namesake town."""
    atlas = gazetteer(context.language)
    if (
        not context.story.lemmas.isdisjoint(_uses(context.language)["naming"])
        and site.name in _uses(context.language)["people"]
    ):
        return False
    for clause in context.story.clauses:
        for other in clause.walk():
            if other.head.lemma != phrase.head.lemma or other.head.start == phrase.head.start:
                continue
            acts = other.role is Role.SUBJECT and (
                other.pronoun not in ("", "it") or "place" not in other.types
            )
            if acts or (other.tail and atlas.find(other) != site):
                return False
    return not any(part.role is not Role.APPOSITION or part.kind is not Kind.NAME for part in phrase.tail)


def _use(phrase: Phrase, site: Site, host: Phrase | None, clause: Clause, language: Language) -> Use | None:
    markers, uses = language.table("places")["markers"], _uses(language)
    verb = clause.verb.lemma
    governors = {verb, host.head.lemma} if host else {verb}
    journey = Use.FAR if governors & uses["far"] else Use.NEAR if governors & uses["near"] else None
    if phrase.marker == markers["in"] or (phrase.marker in markers["at"] and site.kind == "landmarks"):
        predicate = clause.find(Role.COMPLEMENT)
        if {*governors, predicate.head.lemma if predicate else verb} & uses["abstract_in"]:
            return None
        if phrase.marker != markers["in"] and verb in uses["bound_to_marker"]:
            return None
        return Use.NEAR if verb in uses["arriving"] else Use.WITHIN
    # From here on a person could stand in the same place: "went to Florence", "a letter from Sydney".
    if "person" in phrase.types or site.kind == "landmarks":
        return None
    if site.name in uses["people"] and not (phrase.marker == markers["to"] and journey is Use.FAR):
        return None
    if phrase.marker == markers["to"]:
        return None if clause.find(Role.OBJECT) and "place" not in phrase.types else journey
    if phrase.marker == markers["from"]:
        if (host and host.types & {"measure", "time"}) or any(p.types & {"measure"} for p in clause.phrases):
            return None  # "ten miles from Paris"
        described = host is not None and bool(host.types & {"person", "text", "thing", "food", "drink"})
        return journey or (
            Use.WITHIN if described or (verb in uses["origin"] and len(clause.phrases) == 2) else None
        )
    if phrase.role is Role.OBJECT:
        return Use.NEAR if verb in uses["visiting"] else Use.BESIDE if verb in uses["reaching"] else None
    return Use.BESIDE if phrase.marker in markers["beside"] and site.kind == "cities" else None
