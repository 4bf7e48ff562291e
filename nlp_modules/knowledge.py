"""Bring in what everyone knows: "Edvard Munch's painting The Scream" gives "Edvard Munch painted The Scream"
and "Edvard Munch was a Norwegian painter".
"""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.module import Context, Module, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Phrase, Role, Tense
from nlp_modules.word_lists import listed
from nlp_modules.world.celebrities import Celebrity, celebrities, plain
from nlp_modules.world.facts import APART, FALSE, OPEN, TRUE, Fact, descriptions, stated
from nlp_modules.world.geography import cities, features, nationalities
from nlp_modules.world.makers import authorship, retellings
from nlp_modules.world.works import Work, works

REASONS = {
    TRUE: "That is common knowledge.",
    FALSE: "Common knowledge says otherwise.",
    OPEN: "It may be so, but the story does not say.",
}
# The rules that read well when denied. "Was not a Spanish painter" denies two things at once.
DENIABLE = ("maker", "kind")


@dataclass(frozen=True)
class Knowledge(Module):
    name = "knowledge"
    summary = "Watson draws on what he remembers of famous people, works and places."
    level = 5

    falsehoods: bool = setting(True, "Also get a fact wrong, for a contradiction.")
    guesses: bool = setting(True, "Also say what may be so, for a neutral pair.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        for said, relation, rule, confidence in _facts(clause, context):
            if said and (self.falsehoods or relation is not FALSE) and (self.guesses or relation is not OPEN):
                last = relation is OPEN or not rule.startswith(DENIABLE)
                yield self.step(said, relation, rule, REASONS[relation], confidence=confidence, last=last)


def _facts(clause: Clause, context: Context) -> Iterator[Fact]:
    yield from nationalities(clause, context)
    if not context.story.names:
        return
    found = list(works(clause, context.language))
    names = [phrase for phrase in clause.walk() if phrase.kind is Kind.NAME and not phrase.pronoun]
    for work in found:
        yield from retellings(work, clause, context)
    for name in names:
        yield from features(name, clause, context)
    # The rest stand apart from the clause, so every changed copy of it would only repeat them.
    if context.is_source(clause):
        yield from cities(clause, context)
        for work in found:
            yield from authorship(work, clause, context)
        for name in names:
            person = celebrities(context.language).find(name.head.lemma)
            if person and _is_famous_bearer(name, person, found, clause, context):
                yield from _who(name, person, clause, context)


def _is_famous_bearer(
    name: Phrase, person: Celebrity, found: list[Work], clause: Clause, context: Context
) -> bool:
    """A full name is enough. A short one may be a cat's, unless the story shows its bearer's trade."""
    language, lemmas = context.language, context.story.lemmas
    if any(work.maker is name for work in found):
        return True
    qualified = name.owner or name.determiner or name.tail or name.modifiers
    if (
        qualified
        or name.role in (Role.APPOSITION, Role.COMPOUND)
        or lemmas & listed(language, "knowledge.naming")
    ):
        return False
    if plain(name.head.lemma) == plain(person.name):
        return True
    if name.role is Role.OBJECT and clause.verb.lemma in listed(language, "knowledge.enjoying"):
        return True
    return name.role is not Role.SUBJECT and bool(
        lemmas & listed(language, f"knowledge.trades.{person.trade}.cues")
    )


def _who(name: Phrase, person: Celebrity, clause: Clause, context: Context) -> Iterator[Fact]:
    identity = context.language.table("templates")["identity"]
    for description, relation in descriptions(person, context):
        said = stated(identity, clause, Tense.PAST, context, X=name, Y=description)
        yield Fact(said, relation, f"who:{person.sense}", APART)
