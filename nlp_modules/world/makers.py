"""What follows from a work and its maker: "Munch's painting The Scream" gives "Munch painted The Scream"."""

from collections.abc import Iterator

from nlp_modules.module import Context
from nlp_modules.story import Clause, Kind, Monotone, Role, Tense
from nlp_modules.variety import pick
from nlp_modules.world.celebrities import celebrities, plain
from nlp_modules.world.facts import FALSE, OPEN, TRUE, Fact, is_taken_up, nationals, noun_phrase, stated
from nlp_modules.world.works import Work, genres, name_phrase, titles


def authorship(work: Work, clause: Clause, context: Context) -> Iterator[Fact]:
    """Statements of who made it. "Wanted a novel by Dickens" speaks of no one novel."""
    language, templates = context.language, context.language.table("knowledge")["templates"]
    verb = genres(language)[work.noun]["verb"]
    exists = work.phrase.monotone is Monotone.UP and clause.monotone is Monotone.UP and not clause.modal
    if not (work.title or work.phrase.owner or exists) or language.is_quantified(work.phrase):
        return
    if work.credit == "perhaps" and not context.story.lemmas.isdisjoint(
        language.table("knowledge")["making"].split()
    ):
        return
    thing = work.title or language.definite(
        noun_phrase(work.noun, context)._replace(plural=work.phrase.plural)
    )
    makers = [(work.maker, OPEN if work.credit == "perhaps" else TRUE)]
    makers += [(name_phrase(name), FALSE) for name in _rivals(work, context)]
    for maker, relation in makers:
        # "Painted the painting" is no sentence for a bright person.
        if work.title or not work.noun.startswith(verb):
            made = stated(templates["made"].format(verb=verb), clause, Tense.PAST, context, X=maker, Y=thing)
            yield Fact(made, relation, f"maker:{work.credit}", 0.95)
        else:
            by = stated(templates["authorship"], clause, clause.tense, context, X=thing, Y=maker)
            yield Fact(by, relation, f"maker:{work.credit}", 0.95)


def retellings(work: Work, clause: Clause, context: Context) -> Iterator[Fact]:
    """The clause with the work described otherwise: "read a novel by an English writer"."""
    language, phrase = context.language, work.phrase
    if not work.famous or phrase.monotone is not Monotone.UP or clause.monotone is not Monotone.UP:
        return
    if (
        is_taken_up(phrase, clause)
        or language.is_quantified(phrase)
        or any(p.role is not Role.APPOSITION and p is not work.maker for p in phrase.tail)
    ):
        return
    rest = clause.swap(work.maker, None) if work.maker in clause.phrases else clause
    by = language.table("knowledge")["templates"]["by"]
    some_work = noun_phrase(work.noun, context)._replace(role=phrase.role, marker=phrase.marker)
    if phrase.plural and phrase.kind is Kind.NOUN and work.credit != "title":
        some_work = some_work._replace(plural=True, determiner="", numeral=phrase.numeral)
    trade = work.famous.trade
    # "A painting by a painter" says it twice.
    noun = language.table("knowledge")["trades"][trade].get("byline", trade)
    makers = list(nationals(noun, work.famous, context))
    makers += [(name_phrase(name), FALSE) for name in _rivals(work, context)]
    # Where the story names both the maker and the kind of work, the true one would only repeat it.
    makers += [(work.maker, TRUE)] if work.credit in ("title", "name") else []
    for maker, relation in makers:
        credited = some_work._replace(tail=(maker._replace(role=Role.OBLIQUE, marker=by, tail=()),))
        yield Fact(rest.swap(phrase, credited), relation, f"work by:{work.famous.sense}", 0.93)
    if not (work.title or phrase.plural):
        theirs = [
            title
            for title, noun, name in titles(language).values()
            if noun == work.noun
            and celebrities(language).find(name) == work.famous
            and plain(title) not in plain(context.story.text)
        ]
        for title in pick(theirs, 1, context.story):
            yield Fact(
                rest.swap(phrase, name_phrase(title, phrase.role, phrase.marker)), OPEN, "which work", 0.92
            )


def _rivals(work: Work, context: Context) -> list[str]:
    """Others of the trade whom the story does not name."""
    if work.famous is None:
        return []
    people = celebrities(context.language)
    named = {people.find(name) for name in context.story.names}
    return pick(
        [name for name in people.colleagues(work.famous) if people.find(name) not in named], 1, context.story
    )
