"""Reason about places: "We flew to Paris" gives "We flew to France", and contradicts "We flew to Spain"."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.gazetteer import Gazetteer, Site, gazetteer
from nlp_modules.language import Language
from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role, Tense, Word
from nlp_modules.variety import some
from nlp_modules.whereabouts import Use, mentions
from nlp_modules.word_lists import listed

TRUE, FALSE, OPEN = Relation.FORWARD, Relation.ALTERNATION, Relation.INDEPENDENT
REASONS = {
    TRUE: "The one place lies within the other.",
    FALSE: "That is somewhere else.",
    OPEN: "The story does not say just where.",
}
CONFIDENCE = {TRUE: 0.95, FALSE: 0.94, OPEN: 0.93}

Found = Iterator[tuple[Phrase, Relation, str]]


@dataclass(frozen=True)
class Place(Module):
    name = "place"
    summary = "Watson knows his geography, and sometimes gets it wrong."
    level = 4

    everyday: bool = True
    """Whether "in the kitchen" gives "indoors"."""

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if clause.monotone is not Monotone.UP:
            return
        for phrase, site, use in mentions(clause, context):
            yield from self._steps(clause, phrase, _elsewhere(phrase, site, use, context), context)
        for phrase in clause.phrases if self.everyday else ():
            if phrase.marker and phrase.kind is Kind.NOUN:
                yield from self._steps(clause, phrase, _indoors(phrase, clause, context), context)

    def _steps(self, clause: Clause, old: Phrase, found: Found, context: Context) -> Iterator[Step]:
        for new, relation, rule in found:
            if relation is TRUE or _is_one_occasion(clause, context):
                changed = clause.swap(old, new)
                if old.fronted:
                    changed = clause.swap(old, None)
                    changed = changed._replace(phrases=(*changed.phrases, new._replace(fronted=False)))
                # "Did not fly to a city in Spain" is true, but no one would say it.
                last = new.kind is Kind.NOUN or bool(new.modifiers) or relation is OPEN
                yield self.step(
                    changed, relation, rule, REASONS[relation], confidence=CONFIDENCE[relation], last=last
                )


def _is_one_occasion(clause: Clause, context: Context) -> bool:
    """Only what happens once cannot have happened somewhere else as well."""
    language, verb, subject = context.language, clause.verb.lemma, clause.subject
    if not clause.verb.original or clause.modal or verb in listed(language, "places.uses.repeatable"):
        return False
    if subject is None or (
        subject.plural
        and subject.kind is Kind.NOUN
        and not (subject.determiner or subject.owner or subject.numeral)
    ):
        return clause.tense is Tense.PAST
    if clause.tense is Tense.PAST or clause.progressive:
        return True
    return not clause.perfect and verb in listed(language, "places.uses.dwelling")


def _elsewhere(phrase: Phrase, site: Site, use: Use, context: Context) -> Found:
    atlas, story = gazetteer(context.language), context.story
    others = [one for one in atlas.mentioned(story) if one.name != site.name]
    for holder in _holders(site, atlas):
        crossing = use is Use.WITHIN or use is Use.SITED or _is_crossed(holder, use, others, context.language)
        if not crossing and (site.kind != "cities" or holder.name != site.within[0]):
            continue
        for other, relation in (
            (holder, TRUE),
            *((one, FALSE) for one in some(atlas.rivals(holder, story), 1, context)),
        ):
            rule = f"{site.name} {'in' if relation is TRUE else 'not in'} {other.name}"
            if crossing:
                yield _moved(phrase, other.name, use, context), relation, rule
            else:
                yield _a_city_in(phrase, other.name, context), relation, f"city:{rule}"
    if site.kind in ("cities", "states", "countries", "continents"):
        for rival in some(atlas.rivals(site, story), 1, context):
            yield _moved(phrase, rival.name, use, context), FALSE, f"{site.name} is not {rival.name}"
    if use is not Use.BESIDE and not any(site.name in one.within for one in others):
        yield from _finer(phrase, site, use, context)


def _holders(site: Site, atlas: Gazetteer) -> list[Site]:
    """The nearest few. From a state no step is taken to the continent: Hawaii is not in North America."""
    holders = [atlas.sites[name] for name in site.within[:2]]
    if site.kind == "landmarks" or any(one.kind == "states" for one in (site, *holders)):
        return [one for one in holders if one.kind != "continents"]
    return holders


def _is_crossed(holder: Site, use: Use, others: list[Site], language: Language) -> bool:
    """Whether a journey to the place may be called one to its holder: not from London to Leeds."""
    if use is Use.BESIDE or any(holder.name in other.within or holder == other for other in others):
        return False
    if holder.name in listed(language, "places.home") or holder.kind == "continents":
        return use is Use.FAR and holder.kind != "continents" and bool(others)
    return True


def _finer(phrase: Phrase, site: Site, use: Use, context: Context) -> Found:
    atlas, wordings = gazetteer(context.language), context.language.table("places")["wordings"]
    famous = atlas.famous["countries" if site.kind == "continents" else "cities"]
    inner = [one for one in famous if site.name in one.within]
    for one in some(inner, 2, context):
        yield _moved(phrase, one.name, use, context), OPEN, f"{one.name} in {site.name}"
    if use is Use.SITED:
        return
    named = _moved(phrase, site.name, use, context)
    if site.kind in ("countries", "states") and inner:
        if use is not Use.WITHIN:
            yield _a_city_in(phrase, site.name, context), OPEN, f"city in {site.name}"
        for part in some(wordings["parts_of_country"], 1, context) if not named.determiner else ():
            side = Phrase(Role.MODIFIER, Kind.ADJECTIVE, Word.new(part))
            yield named._replace(modifiers=(side,)), OPEN, f"part of {site.name}"
    elif site.kind == "cities" and use is Use.WITHIN and phrase.marker == named.marker:
        for part in some(wordings["parts_of_city"], 1, context):
            whole = atlas.phrase(site.name, Role.OBLIQUE, wordings["of"])
            article = context.language.table("places")["definite_article"]
            yield (
                Phrase(phrase.role, Kind.NOUN, Word.new(part), phrase.marker, article, tail=(whole,)),
                OPEN,
                f"part of {site.name}",
            )


def _moved(phrase: Phrase, name: str, use: Use, context: Context) -> Phrase:
    atlas, markers = gazetteer(context.language), context.language.table("places")["markers"]
    if use is Use.SITED:
        kept = phrase.modifiers[:-1]
        return phrase._replace(
            modifiers=kept, tail=(atlas.phrase(name, Role.OBLIQUE, markers["in"]), *phrase.tail)
        )
    return atlas.phrase(name, phrase.role, markers["in"] if phrase.marker in markers["at"] else phrase.marker)


def _a_city_in(phrase: Phrase, name: str, context: Context) -> Phrase:
    language = context.language
    table = language.table("places")
    holder = gazetteer(language).phrase(name, Role.OBLIQUE, table["markers"]["in"])
    article = language.table("templates")["indefinite_article"]
    return Phrase(
        phrase.role, Kind.NOUN, Word.new(table["wordings"]["city"]), phrase.marker, article, tail=(holder,)
    )


def _indoors(phrase: Phrase, clause: Clause, context: Context) -> Found:
    language = context.language
    if phrase.monotone is not Monotone.UP or phrase.conjuncts or phrase.tail or phrase.unsure or clause.fixed:
        return
    key = f"{phrase.marker} {(phrase.head.text or phrase.head.lemma).lower()}"
    wordings = language.table("places")["wordings"]
    for kind, rooms, open_air in (
        ("indoors", TRUE, FALSE),
        ("outdoors", FALSE, TRUE),
        ("either", OPEN, OPEN),
    ):
        if key in listed(language, f"places.everyday.{kind}") and _only_places(phrase, clause, language):
            said = [(wordings["indoors"], rooms), (wordings["outdoors"], open_air)]
            if key in listed(language, "places.everyday.any_floor") and context.story.lemmas.isdisjoint(
                wordings["floors"]
            ):
                said += [(floor, OPEN) for floor in some(wordings["floors"], 1, context)]
            for word, relation in said:
                yield (
                    Phrase(Role.ADVERBIAL, Kind.ADVERB, Word.new(word), types=frozenset({"place"})),
                    relation,
                    f"{key}:{word}",
                )


def _only_places(phrase: Phrase, clause: Clause, language: Language) -> bool:
    """Whether the phrase says where, and alone does: not in "arrived at the park" or "on a bench in the park"."""
    if clause.verb.lemma in listed(language, "places.uses.bound_to_marker"):
        return False
    markers = language.words("place_markers")
    return not any(p.marker in markers and "time" not in p.types for p in clause.phrases if p is not phrase)
