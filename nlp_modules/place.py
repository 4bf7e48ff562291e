"""Reason about places: "We flew to Paris" gives "We flew to France", and contradicts "We flew to Spain"."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.language import Language
from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role, Tense, Word
from nlp_modules.variety import pick
from nlp_modules.word_lists import listed
from nlp_modules.world.gazetteer import Gazetteer, Site, gazetteer
from nlp_modules.world.indoors import settings
from nlp_modules.world.whereabouts import Use, mentions

TRUE, FALSE, OPEN = Relation.FORWARD, Relation.ALTERNATION, Relation.INDEPENDENT
OUTCOMES = {
    TRUE: (0.95, "The one place lies within the other."),
    FALSE: (0.94, "That is somewhere else."),
    OPEN: (0.93, "The story does not say just where."),
}

Found = Iterator[tuple[Phrase, Relation, str]]


@dataclass(frozen=True)
class Place(Module):
    name = "place"
    summary = "Watson knows his geography, and sometimes gets it wrong."
    level = 4

    everyday: bool = setting(True, "Also reason about rooms and grounds: “in the kitchen” gives “indoors”.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if clause.monotone is not Monotone.UP or _generalises(clause, context.language):
            return
        for phrase, site, use in mentions(clause, context):
            for way in (_wider, _rivals, _narrower):
                yield from self._steps(clause, phrase, way(phrase, site, use, context), context)
        for phrase in clause.phrases if self.everyday else ():
            if phrase.marker and phrase.kind is Kind.NOUN:
                yield from self._steps(clause, phrase, settings(phrase, clause, context), context)

    def _steps(self, clause: Clause, old: Phrase, found: Found, context: Context) -> Iterator[Step]:
        for new, relation, rule in found:
            if relation is TRUE or _is_one_occasion(clause, context.language):
                changed = clause.swap(old, None if old.fronted else new)
                if old.fronted:
                    changed = changed._replace(phrases=(*changed.phrases, new._replace(fronted=False)))
                # "Did not fly to a city in Spain" is true, but no one would say it.
                last = new.kind is Kind.NOUN or new.role is Role.OBJECT or relation is OPEN
                confidence, reason = OUTCOMES[relation]
                yield self.step(changed, relation, rule, reason, confidence=confidence, last=last)


def _generalises(clause: Clause, language: Language) -> bool:
    """ "Trains run on time in Japan" and "the toll is worst in India" hold of no other area."""
    if any("superlative" in phrase.types for phrase in clause.phrases):
        return True
    subject = clause.subject
    if subject is None or clause.tense is Tense.PAST or clause.progressive or clause.perfect:
        return False
    return not (
        language.is_definite(subject)
        or _is_one(subject)
        or clause.verb.lemma in language.words("stative_verbs")
    )


def _is_one(phrase: Phrase) -> bool:
    return bool(phrase.determiner) and not (phrase.plural or phrase.conjuncts)


def _is_one_occasion(clause: Clause, language: Language) -> bool:
    """Only what happens once cannot have happened somewhere else as well."""
    verb = clause.verb.lemma
    if not clause.verb.original or clause.modal or verb in listed(language, "places.uses.repeatable"):
        return False
    if clause.tense is Tense.PAST or clause.progressive:
        return True
    return not clause.perfect and verb in listed(language, "places.uses.dwelling")


def _wider(phrase: Phrase, site: Site, use: Use, context: Context) -> Found:
    """The places that hold it, and in the same words places that do not."""
    atlas = gazetteer(context.language)
    for holder in _holders(site, atlas):
        if _can_stand_for(holder, site, use, context):
            reword = _moved
        elif site.kind == "cities" and holder.name == site.within[0]:
            reword = _a_city_in
        else:
            continue
        yield reword(phrase, holder.name, use, context), TRUE, f"{site.name} in {holder.name}"
        for rival in pick(atlas.rivals(holder, context.story), 1, context.story):
            yield reword(phrase, rival.name, use, context), FALSE, f"{site.name} not in {rival.name}"


def _rivals(phrase: Phrase, site: Site, use: Use, context: Context) -> Found:
    for rival in pick(gazetteer(context.language).rivals(site, context.story), 1, context.story):
        yield _moved(phrase, rival.name, use, context), FALSE, f"{site.name} is not {rival.name}"


def _narrower(phrase: Phrase, site: Site, use: Use, context: Context) -> Found:
    atlas = gazetteer(context.language)
    if use is Use.BESIDE or any(site.name in one.within for one in atlas.mentioned(context.story)):
        return
    famous = atlas.famous["countries" if site.kind == "continents" else "cities"]
    inner = [one.name for one in famous if site.name in one.within]
    rural = site.kind != "continents" and context.story.lemmas & listed(context.language, "places.uses.rural")
    for name in pick(inner, 2, context.story) if not rural else ():
        yield _moved(phrase, name, use, context), OPEN, f"{name} in {site.name}"
    if site.kind in ("countries", "states") and inner and not rural and use is not Use.WITHIN:
        yield _a_city_in(phrase, site.name, use, context), OPEN, f"city in {site.name}"
    if use is not Use.SITED and (inner or (site.kind == "cities" and use is Use.WITHIN)):
        yield _part_of(phrase, site, context), OPEN, f"part of {site.name}"


def _holders(site: Site, atlas: Gazetteer) -> list[Site]:
    """The nearest two. From a state no step is taken to the continent: Hawaii is not in North America."""
    holders = [atlas.sites[name] for name in site.within[:2]]
    if site.kind in ("landmarks", "states", "unknown"):
        return [one for one in holders if one.kind != "continents"]
    return holders


def _can_stand_for(holder: Site, site: Site, use: Use, context: Context) -> bool:
    """A journey to a place is one to its country only if it began abroad: not so from London to Leeds."""
    if use in (Use.WITHIN, Use.SITED):
        return True
    others = [one for one in gazetteer(context.language).mentioned(context.story) if one.name != site.name]
    if use is Use.BESIDE or holder.kind == "continents" or any(map(holder.overlaps, others)):
        return False
    return holder.name not in listed(context.language, "places.home") or (use is Use.FAR and bool(others))


def _moved(phrase: Phrase, name: str, use: Use, context: Context) -> Phrase:
    atlas, markers = gazetteer(context.language), context.language.table("places")["markers"]
    if use is Use.SITED:
        where = atlas.phrase(name, Role.OBLIQUE, markers["in"])
        return phrase._replace(modifiers=phrase.modifiers[:-1], tail=(where, *phrase.tail))
    return atlas.phrase(name, phrase.role, markers["in"] if phrase.marker in markers["at"] else phrase.marker)


def _a_city_in(phrase: Phrase, name: str, use: Use, context: Context) -> Phrase:
    table = context.language.table("places")
    where = gazetteer(context.language).phrase(name, Role.OBLIQUE, table["markers"]["in"])
    article = context.language.table("templates")["indefinite_article"]
    city = Word.new(table["wordings"]["city"])
    return Phrase(phrase.role, Kind.NOUN, city, phrase.marker, article, tail=(where,))


def _part_of(phrase: Phrase, site: Site, context: Context) -> Phrase:
    """ "The south of Spain", "the centre of Oslo"."""
    table = context.language.table("places")
    (part,) = pick(
        table["wordings"]["parts_of_city" if site.kind == "cities" else "parts_of_country"], 1, context.story
    )
    whole = gazetteer(context.language).phrase(site.name, Role.OBLIQUE, table["wordings"]["of"])
    return Phrase(
        phrase.role, Kind.NOUN, Word.new(part), phrase.marker, table["definite_article"], tail=(whole,)
    )
