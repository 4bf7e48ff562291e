"""The pieces from which encyclopedic statements are made: "a Norwegian painter"."""

from collections.abc import Iterator
from typing import NamedTuple

from nlp_modules.module import Context, Relation
from nlp_modules.story import Clause, Kind, Phrase, Role, Tense, Word
from nlp_modules.variety import pick
from nlp_modules.world.celebrities import Celebrity
from nlp_modules.world.gazetteer import gazetteer

TRUE, FALSE, OPEN = Relation.FORWARD, Relation.ALTERNATION, Relation.INDEPENDENT


# A reader may hold that the story does not settle a fact that stands apart from it.
APART = 0.87


class Fact(NamedTuple):
    clause: Clause | None
    relation: Relation
    rule: str
    confidence: float


def stated(template: str, like: Clause, tense: Tense, context: Context, **phrases: Phrase) -> Clause | None:
    alone = {name: phrase._replace(pronoun="", conjuncts=()) for name, phrase in phrases.items()}
    return context.language.build(template, like._replace(tense=tense), **alone)


def is_taken_up(phrase: Phrase, clause: Clause) -> bool:
    """By a pronoun, which would be left without its antecedent: "cut a Vermeer from *its* frame"."""
    return any(part.pronoun and part.entity == phrase.entity for part in clause.walk())


def noun_phrase(noun: str, context: Context, country: str = "") -> Phrase:
    """ "A painter", or with a country "a Norwegian painter"."""
    language = context.language
    adjectives = [language.table("places")["nationalities"][country]] if country else []
    return Phrase(
        Role.COMPLEMENT,
        Kind.NOUN,
        Word.new(noun),
        determiner=language.table("templates")["indefinite_article"],
        modifiers=tuple(Phrase(Role.MODIFIER, Kind.ADJECTIVE, Word.new(word)) for word in adjectives),
    )


def other_countries(country: str, context: Context) -> list[str]:
    """One that no reader would take for this one, as some would Scotland for England."""
    atlas = gazetteer(context.language)
    site = atlas.sites[country]
    close = {
        name
        for group in context.language.table("knowledge")["confused"]
        if country in group
        for name in group
    }
    rivals = [one.name for one in atlas.rivals(site, context.story) if one.name not in close]
    return pick(rivals, 1, context.story)


def descriptions(person: Celebrity, context: Context) -> Iterator[tuple[Phrase, Relation]]:
    trade = context.language.table("knowledge")["trades"][person.trade]
    yield noun_phrase(trade.get("wider", person.trade), context), TRUE
    for rival in pick(trade["rivals"], 1, context.story):
        yield noun_phrase(rival, context, person.country), FALSE
    yield from nationals(person.trade, person, context)


def nationals(noun: str, person: Celebrity, context: Context) -> Iterator[tuple[Phrase, Relation]]:
    if person.country:
        yield noun_phrase(noun, context, person.country), TRUE
        for country in other_countries(person.country, context):
            yield noun_phrase(noun, context, country), FALSE
