"""Find a clause's place names, and how each is used.

To be in Paris is to be in France, but to leave Paris is not to leave France.
"""

from collections.abc import Iterator
from enum import Enum, auto

from nlp_modules.language import Language
from nlp_modules.module import Context
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role
from nlp_modules.word_lists import listed
from nlp_modules.world.gazetteer import Site, gazetteer

HAS_ORIGIN = frozenset({"person", "text", "thing", "food", "drink"})


class Use(Enum):
    WITHIN = auto()  # in Paris, a man from Paris
    SITED = auto()  # a Paris hotel
    FAR = auto()  # flew to Paris
    NEAR = auto()  # went to Paris
    BESIDE = auto()  # left Paris, near Paris


Mentions = Iterator[tuple[Phrase, Site, Use]]


def mentions(clause: Clause, context: Context) -> Mentions:
    """For a compound, the phrase is the whole: "a Paris hotel"."""
    for top in clause.phrases if context.story.names else ():
        yield from _within(top, None, clause, context)


def _within(phrase: Phrase, host: Phrase | None, clause: Clause, context: Context) -> Mentions:
    if phrase.monotone is not Monotone.UP or phrase.conjuncts:
        return
    language = context.language
    if phrase.kind is Kind.NAME and not (phrase.modifiers or phrase.owner or phrase.pronoun):
        site = gazetteer(language).find(phrase)
        use = _use(phrase, site, host, clause, language) if site else None
        if site and use and _is_surely_place(phrase, site, context):
            yield phrase, site, use
    elif phrase.modifiers and phrase.head.lemma in listed(language, "places.uses.sited") and not phrase.owner:
        site = gazetteer(language).find(phrase.modifiers[-1])
        if site and site.kind == "cities" and _is_surely_place(phrase.modifiers[-1], site, context):
            yield phrase, site, Use.SITED
    for part in phrase.tail:
        if part.role is Role.OBLIQUE:
            yield from _within(part, phrase, clause, context)


def _is_surely_place(name: Phrase, site: Site, context: Context) -> bool:
    """No other mention may show the name to be a person's, an animal's, or that of a namesake town."""
    if any(part.role is not Role.APPOSITION or part.kind is not Kind.NAME for part in name.tail):
        return False
    for clause in context.story.clauses:
        for other in clause.walk():
            if other.head.lemma != name.head.lemma:
                continue
            personal = other.pronoun not in ("", "it") or (
                other.role is Role.SUBJECT and "place" not in other.types
            )
            if personal or (other.tail and gazetteer(context.language).find(other) != site):
                return False
    return True


def _use(name: Phrase, site: Site, host: Phrase | None, clause: Clause, language: Language) -> Use | None:
    markers, verb = language.table("places")["markers"], clause.verb.lemma
    governors = {verb, host.head.lemma} if host else {verb}
    if name.marker in markers["at"] and site.kind == "landmarks":
        return None if verb in listed(language, "places.uses.bound_to_marker") else Use.WITHIN
    if name.marker == markers["in"]:
        return _use_of_in(governors, clause, language)
    journey = _journey(governors, language)
    # From here on a person could stand in the same place: "went to Florence", "a letter from Sydney".
    travelled_to = name.marker == markers["to"] and journey is Use.FAR
    personal = site.name in listed(language, "places.also_people") and not travelled_to
    if personal or "person" in name.types or site.kind == "landmarks":
        return None
    if name.marker == markers["to"]:
        return None if clause.find(Role.OBJECT) and "place" not in name.types else journey
    if name.marker == markers["from"]:
        return _use_of_from(journey, host, clause, language)
    if name.role is Role.OBJECT and verb in listed(language, "places.uses.visiting"):
        return Use.NEAR
    reached = name.role is Role.OBJECT and verb in listed(language, "places.uses.reaching")
    return Use.BESIDE if site.kind == "cities" and (reached or name.marker in markers["beside"]) else None


def _journey(governors: set[str], language: Language) -> Use | None:
    if governors & listed(language, "places.uses.far"):
        return Use.FAR
    return Use.NEAR if governors & listed(language, "places.uses.near") else None


def _use_of_in(governors: set[str], clause: Clause, language: Language) -> Use | None:
    predicates = {phrase.head.lemma for phrase in clause.phrases if phrase.role is Role.COMPLEMENT}
    if (governors | predicates) & listed(language, "places.uses.abstract_in"):
        return None
    return Use.NEAR if clause.verb.lemma in listed(language, "places.uses.arriving") else Use.WITHIN


def _use_of_from(journey: Use | None, host: Phrase | None, clause: Clause, language: Language) -> Use | None:
    if (host and "time" in host.types) or any("measure" in phrase.types for phrase in clause.walk()):
        return None  # "ten miles from Paris"
    if host and "person" in host.types:
        return Use.WITHIN
    native = clause.verb.lemma in listed(language, "places.uses.origin") and len(clause.phrases) == 2
    return journey or (Use.WITHIN if native or (host and host.types & HAS_ORIGIN) else None)
