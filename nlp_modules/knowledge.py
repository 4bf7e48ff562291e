"""Bring in what everyone knows: "Edvard Munch's painting The Scream" gives "Edvard Munch painted The Scream"
and "Edvard Munch was a Norwegian painter".
"""

from collections.abc import Iterator
from functools import cache

from nlp_modules.celebrities import Celebrity, celebrities, kinds_of_things, plain
from nlp_modules.facts import FALSE, OPEN, TRUE, Fact, descriptions, noun_phrase, other_countries, stated
from nlp_modules.gazetteer import gazetteer
from nlp_modules.language import Language
from nlp_modules.makers import authorship, retellings
from nlp_modules.module import Context, Module, Step
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role, Tense
from nlp_modules.variety import some
from nlp_modules.whereabouts import mentions
from nlp_modules.word_lists import listed
from nlp_modules.works import Work, works

REASONS = {
    TRUE: "That is common knowledge.",
    FALSE: "Common knowledge says otherwise.",
    OPEN: "It may be so, but the story does not say.",
}
# A reader may hold that the story does not settle a fact that stands apart from it.
APART = 0.88


class Knowledge(Module):
    name = "knowledge"
    summary = "Watson draws on what he remembers of famous people, works and places."
    level = 5

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        for fact in _facts(clause, context):
            if fact.clause:
                # "Was not a Spanish painter" and "did not read a novel by Kafka" deny too many things at once.
                last = fact.relation is OPEN or not fact.rule.startswith(("maker", "kind"))
                yield self.step(
                    fact.clause,
                    fact.relation,
                    fact.rule,
                    REASONS[fact.relation],
                    confidence=fact.confidence,
                    last=last,
                )


def _facts(clause: Clause, context: Context) -> Iterator[Fact]:
    yield from _nationalities(clause, context)
    if not context.story.names:
        return
    source = context.is_source(clause)
    found = list(works(clause, context.language))
    for work in found:
        yield from retellings(work, clause, context)
        yield from authorship(work, clause, context) if source else ()
    for phrase in clause.walk():
        if phrase.kind is Kind.NAME and not phrase.pronoun:
            yield from _things(phrase, clause, context)
            if source and (person := _bearer(phrase, found, clause, context)):
                yield from _who(phrase, person, clause, context)
    yield from _cities(clause, context) if source else ()


def _bearer(phrase: Phrase, found: list[Work], clause: Clause, context: Context) -> Celebrity | None:
    """The famous person whom a name surely means."""
    language, lemmas = context.language, context.story.lemmas
    people, name = celebrities(language), plain(phrase.head.lemma)
    person = people.find(name)
    if person is None or not lemmas.isdisjoint(listed(language, "knowledge.naming")):
        return None
    if any(work.maker is phrase and work.famous for work in found):
        return person
    if (
        phrase.role in (Role.APPOSITION, Role.COMPOUND)
        or phrase.owner
        or phrase.determiner
        or phrase.tail
        or phrase.modifiers
    ):
        return None
    enjoyed = phrase.role is Role.OBJECT and clause.verb.lemma in listed(language, "knowledge.enjoying")
    cued = not lemmas.isdisjoint(language.table("knowledge")["trades"][person.trade]["cues"].split())
    return (
        person
        if name in people.by_full_name or enjoyed or (cued and phrase.role is not Role.SUBJECT)
        else None
    )


def _who(name: Phrase, person: Celebrity, clause: Clause, context: Context) -> Iterator[Fact]:
    identity = context.language.table("templates")["identity"]
    for description, relation in descriptions(person, context):
        said = stated(identity, clause, Tense.PAST, context, X=name, Y=description)
        yield Fact(said, relation, f"who:{person.sense}", APART)


def _things(phrase: Phrase, clause: Clause, context: Context) -> Iterator[Fact]:
    """ "Swam in the Thames" gives "swam in a river", and "The Thames is a river"."""
    language, table = context.language, context.language.table("knowledge")
    kind = kinds_of_things(language).get(table["aliases"].get(phrase.head.lemma, phrase.head.lemma))
    if not kind or phrase.role is Role.COMPOUND or phrase.modifiers or phrase.conjuncts or phrase.owner:
        return
    if not context.story.lemmas.isdisjoint(listed(language, "knowledge.naming")) or (
        "person" in phrase.types and not phrase.determiner
    ):
        return
    if phrase.head.lemma in listed(language, "knowledge.need_article") and not phrase.determiner:
        return
    if context.is_source(clause) and kind not in phrase.head.lemma.lower():
        for noun, relation in (
            (kind, TRUE),
            *((one, FALSE) for one in some(table["false_kinds"][kind], 1, context)),
        ):
            said = stated(
                table["templates"]["identity"],
                clause,
                Tense.PRESENT,
                context,
                X=phrase,
                Y=noun_phrase(noun, context),
            )
            yield Fact(said, relation, f"kind:{kind}", APART)
    if (
        phrase.monotone is Monotone.UP
        and not phrase.tail
        and kind in table["swaps"]
        and phrase.role is not Role.SUBJECT
    ):
        for noun, relation in (
            (kind, TRUE),
            *((one, FALSE) for one in table["swaps"][kind] if one not in context.story.lemmas),
        ):
            common = noun_phrase(noun, context)._replace(
                role=phrase.role, marker=phrase.marker, fronted=phrase.fronted
            )
            yield Fact(clause.swap(phrase, common), relation, f"kind:{kind}", 0.94)


def _cities(clause: Clause, context: Context) -> Iterator[Fact]:
    language, atlas = context.language, gazetteer(context.language)
    templates, places = language.table("knowledge")["templates"], language.table("places")
    for _, site, _ in mentions(clause, context):
        country = next((name for name in site.within if name in places["nationalities"]), "")
        if site not in atlas.famous["cities"] or not country:
            continue
        city = atlas.phrase(site.name, Role.SUBJECT)
        for name, relation in (
            (country, TRUE),
            *((other, FALSE) for other in other_countries(country, context)),
        ):
            described = noun_phrase(places["wordings"]["city"], context, name)
            if atlas.capitals.get(site.name) == country:
                whose = atlas.phrase(name, Role.OBLIQUE, places["wordings"]["of"])
                described = language.definite(noun_phrase(templates["capital"], context))._replace(
                    tail=(whose,)
                )
            said = stated(templates["identity"], clause, Tense.PRESENT, context, X=city, Y=described)
            yield Fact(said, relation, f"city:{site.name}", APART - 0.03)


@cache
def _countries(language: Language) -> dict[str, str]:
    adjectives = language.table("places")["nationalities"]
    return {
        word: country
        for country, word in adjectives.items()
        if word not in listed(language, "knowledge.unsure_nationalities")
    }


def _nationalities(clause: Clause, context: Context) -> Iterator[Fact]:
    """ "A French tourist" gives "a tourist from France"."""
    language = context.language
    for phrase in clause.walk():
        if (
            not phrase.modifiers
            or phrase.monotone is not Monotone.UP
            or phrase.tail
            or phrase.conjuncts
            or phrase.pronoun
        ):
            continue
        country = _countries(language).get(phrase.modifiers[-1].head.text.title())
        if (
            not country
            or phrase.head.lemma not in listed(language, "knowledge.natives")
            or phrase.modifiers[-1].modifiers
        ):
            continue
        if phrase.role is Role.MODIFIER or any(part.head.text.istitle() for part in phrase.modifiers[:-1]):
            continue
        atlas = gazetteer(language)
        site = atlas.sites[country]
        origins = [(country, TRUE), *((name, FALSE) for name in other_countries(country, context))]
        origins += [
            (name, TRUE)
            for name in site.within[-1:]
            if atlas.sites[name].kind == "continents" and name not in listed(language, "places.home")
        ]
        if not any(country in one.within for one in atlas.mentioned(context.story)):
            origins += [
                (one.name, OPEN)
                for one in some([c for c in atlas.famous["cities"] if country in c.within], 1, context)
            ]
        for name, relation in origins:
            yield Fact(_from(phrase, name, clause, context), relation, f"nationality:{country}", 0.93)


def _from(phrase: Phrase, place: str, clause: Clause, context: Context) -> Clause | None:
    """ "My husband from France" would be one of several, so what is definite is spoken of on its own."""
    language = context.language
    origin = gazetteer(language).phrase(place, Role.OBLIQUE, language.table("places")["markers"]["from"])
    bare = phrase._replace(modifiers=phrase.modifiers[:-1])
    if phrase.role is Role.SUBJECT and not phrase.owner:
        return clause.swap(phrase, bare._replace(tail=(origin,)))
    # "Met a man from France" is clear, but "bought a car from France" is not.
    if not context.is_source(clause) or language.is_quantified(phrase) or clause.modal:
        return None
    if phrase.role is Role.COMPLEMENT and clause.subject and clause.subject.entity >= 0:
        return clause.swap(phrase, bare._replace(tail=(origin,)))
    template = language.table("knowledge")["templates"]["origin"]
    return stated(template, clause, clause.tense, context, X=language.definite(bare), Y=origin)
