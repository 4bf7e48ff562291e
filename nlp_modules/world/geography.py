"""What everyone knows of places: the Thames is a river, Oslo a capital, and a French tourist from France."""

from collections.abc import Iterator
from functools import cache

from nlp_modules.language import Language
from nlp_modules.module import Context, Relation
from nlp_modules.story import NOWHERE, Clause, Monotone, Phrase, Role, Tense
from nlp_modules.variety import pick
from nlp_modules.word_lists import listed
from nlp_modules.world.facts import APART, FALSE, OPEN, TRUE, Fact, noun_phrase, other_countries, stated
from nlp_modules.world.gazetteer import gazetteer
from nlp_modules.world.whereabouts import mentions


def _true_and_false(true: str, false: list[str]) -> list[tuple[str, Relation]]:
    return [(true, TRUE), *((one, FALSE) for one in false)]


def _is(subject: Phrase, description: Phrase, like: Clause, context: Context) -> Clause | None:
    identity = context.language.table("templates")["identity"]
    return stated(identity, like, Tense.PRESENT, context, X=subject, Y=description)


@cache
def _kinds(language: Language) -> dict[str, str]:
    """Famous rivers, mountains and the like, each with the noun for its kind, from WordNet."""
    table, lexicon = language.table("knowledge"), language.lexicon
    found: dict[str, str] = {}
    for name in listed(language, "knowledge.things"):
        above = {ancestor for sense in lexicon.named(name) for ancestor in lexicon.ancestors(sense.name)}
        found[name] = next(kind for kind, senses in table["kinds"].items() if not above.isdisjoint(senses))
    return found | {alias: found[name] for alias, name in table["aliases"].items()}


def features(name: Phrase, clause: Clause, context: Context) -> Iterator[Fact]:
    """ "Swam in the Thames" gives "swam in a river", and "The Thames is a river"."""
    kind = _kinds(context.language).get(name.head.lemma)
    if not kind or not _means_the_place(name, context):
        return
    table = context.language.table("knowledge")
    if context.is_source(clause) and kind not in name.head.lemma.lower():
        for noun, relation in _true_and_false(kind, pick(table["false_kinds"][kind], 1, context.story)):
            yield Fact(
                _is(name, noun_phrase(noun, context), clause, context), relation, f"kind:{kind}", APART
            )
    if kind in table["swaps"] and name.monotone is Monotone.UP and name.role is not Role.SUBJECT:
        flows = name.marker in table["river_markers"]  # no one sails down a lake
        others = [noun for noun in table["swaps"][kind] if not (flows or noun in context.story.lemmas)]
        for noun, relation in _true_and_false(kind, others):
            common = noun_phrase(noun, context)._replace(
                role=name.role, marker=name.marker, fronted=name.fronted
            )
            yield Fact(clause.swap(name, common), relation, f"a place:{kind}", 0.94)


def _means_the_place(name: Phrase, context: Context) -> bool:
    if (
        name.role in (Role.COMPOUND, Role.APPOSITION)
        or name.modifiers
        or name.conjuncts
        or name.owner
        or name.tail
    ):
        return False
    if context.story.lemmas & listed(context.language, "knowledge.naming"):
        return False
    needs_article = name.head.lemma in listed(context.language, "knowledge.need_article")
    return bool(name.determiner) or not (
        needs_article or ("person" in name.types and name.role is Role.SUBJECT)
    )


def cities(clause: Clause, context: Context) -> Iterator[Fact]:
    """ "Oslo is the capital of Norway", "Milan is an Italian city"."""
    language, atlas = context.language, gazetteer(context.language)
    places = language.table("places")
    for _, site, _ in mentions(clause, context):
        country = next((name for name in site.within if name in places["nationalities"]), "")
        if not country or site not in atlas.famous["cities"]:
            continue
        for name, relation in _true_and_false(country, other_countries(country, context)):
            described = noun_phrase(places["wordings"]["city"], context, name)
            if atlas.capitals.get(site.name) == country:
                capital = language.definite(noun_phrase(places["wordings"]["capital"], context))
                described = capital._replace(
                    tail=(atlas.phrase(name, Role.OBLIQUE, places["wordings"]["of"]),)
                )
            said = _is(atlas.phrase(site.name, Role.SUBJECT), described, clause, context)
            yield Fact(said, relation, f"city:{site.name}", APART)


@cache
def _countries(language: Language) -> dict[str, str]:
    unsure = listed(language, "knowledge.unsure_nationalities")
    return {
        word: land for land, word in language.table("places")["nationalities"].items() if word not in unsure
    }


def nationalities(clause: Clause, context: Context) -> Iterator[Fact]:
    """ "A French tourist" gives "a tourist from France"."""
    for phrase in clause.walk():
        country = (
            _countries(context.language).get(phrase.modifiers[-1].head.text.title())
            if phrase.modifiers
            else None
        )
        if country and _is_native(phrase, context.language):
            for name, relation in _origins(country, context):
                yield Fact(_from(phrase, name, clause, context), relation, f"nationality:{country}", 0.93)


def _is_native(phrase: Phrase, language: Language) -> bool:
    """Not "a half French man", "an Irish American man" or "a French teacher"."""
    *others, adjective = phrase.modifiers
    if adjective.modifiers or adjective.conjuncts or any(part.head.text.istitle() for part in others):
        return False
    if phrase.tail or phrase.conjuncts or phrase.pronoun or phrase.role is Role.MODIFIER:
        return False
    return phrase.monotone is Monotone.UP and phrase.head.lemma in listed(language, "knowledge.natives")


def _origins(country: str, context: Context) -> Iterator[tuple[str, Relation]]:
    atlas = gazetteer(context.language)
    yield from _true_and_false(country, other_countries(country, context))
    if not any(country in site.within for site in atlas.mentioned(context.story)):
        towns = [site.name for site in atlas.famous["cities"] if country in site.within]
        yield from ((town, OPEN) for town in pick(towns, 1, context.story))


def _from(phrase: Phrase, place: str, clause: Clause, context: Context) -> Clause | None:
    language = context.language
    origin = gazetteer(language).phrase(place, Role.OBLIQUE, language.table("places")["markers"]["from"])
    bare = phrase._replace(modifiers=phrase.modifiers[:-1])
    if phrase.role in (Role.SUBJECT, Role.COMPLEMENT) and not phrase.owner:
        return clause.swap(phrase, bare._replace(tail=(origin,)))
    # "Bought a car from France" would say where it was bought, so the car gets a sentence of its own.
    exists = clause.monotone is Monotone.UP and not clause.modal and phrase.entity != NOWHERE
    if not (exists and context.is_source(clause)) or language.is_quantified(phrase):
        return None
    template = language.table("knowledge")["templates"]["origin"]
    return stated(template, clause, clause.tense, context, X=language.definite(bare), Y=origin)
