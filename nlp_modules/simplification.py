"""Say less: "Mr Wilson, a pawnbroker, hired a young clerk" gives "Mr Wilson was a pawnbroker"
and "Mr Wilson hired a clerk".
"""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.language import Language
from nlp_modules.module import Context, Module, Relation, Stage, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role

Found = Iterator[tuple[Clause | None, str, str]]

CONCRETE = frozenset({"person", "animal", "thing", "place", "plant", "text", "barrier"})
OWNED = frozenset({"thing", "animal", "building"})
LESS = "What is true with the detail is true without it."


@dataclass(frozen=True)
class Simplification(Module):
    name = "simplification"
    summary = "Watson picks one plain fact out of a longer sentence."
    stage = Stage.EXTRACT

    whole_clauses: bool = setting(True, "Also offer a clause just as the story has it: an easy pair.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        for way in (_alone, _without_details, _one_conjunct, _appositions, _possessions, _qualities):
            for simpler, rule, reason in way(clause, context):
                if simpler and (
                    self.whole_clauses if simpler is clause else context.language.is_whole(simpler)
                ):
                    yield self.step(
                        simpler, Relation.FORWARD, rule, reason, confidence=0.96, last=simpler is clause
                    )


def _alone(clause: Clause, context: Context) -> Found:
    if not clause.resolved and not clause.ground:
        yield clause, f"free clause:{clause.link or 'main'}", "The story says so, among other things."


def _without_details(clause: Clause, context: Context) -> Found:
    language = context.language
    trimmed = clause._replace(
        phrases=tuple(language.trim(p) if _can_trim(p, language) else p for p in clause.phrases)
    )
    # The phrase after "it was" is the point of a cleft sentence.
    cleft = clause.verb.lemma in language.words("function_words") and clause.find(Role.CLAUSE)
    adjuncts = [
        p
        for p in trimmed.phrases
        if clause.monotone is Monotone.UP and not cleft and language.is_adjunct(p, trimmed)
    ]
    adjuncts = [
        p for p in adjuncts if p.monotone is Monotone.UP or p.marker in language.words("negative_markers")
    ]
    seen = {clause}
    for kept in (None, *adjuncts[:3]):
        shorter = trimmed._replace(
            phrases=tuple(p for p in trimmed.phrases if p is kept or p not in adjuncts)
        )
        barer = shorter
        for phrase in shorter.walk():
            for adjective in _adjectives(phrase, context):
                barer = barer.swap(adjective, None)
        for simpler, rule in ((shorter, "drop phrases"), (barer, "drop adjectives")):
            if simpler not in seen:
                seen.add(simpler)
                yield simpler, rule, LESS


def _can_trim(phrase: Phrase, language: Language) -> bool:
    """'Was the man with the limp' and 'the night when it rained' say nothing without their tails."""
    identifies = phrase.role is Role.COMPLEMENT and language.is_definite(phrase) and not phrase.owner
    abstract = language.is_definite(phrase) and phrase.role is Role.SUBJECT and "time" in phrase.types
    return phrase.monotone is Monotone.UP and not identifies and not abstract


def _adjectives(phrase: Phrase, context: Context) -> list[Phrase]:
    """Those that only describe. Dropping "hot" from "hot dog" or "long" from "long time" changes more."""
    if phrase.kind is not Kind.NOUN or phrase.monotone is not Monotone.UP or not phrase.types & CONCRETE:
        return []
    if phrase.tail and phrase.head.lemma in context.language.words("measuring_nouns"):
        return []
    loose = phrase.modifiers[:-1] if phrase.fixed else phrase.modifiers
    picky = context.language.words("selective") | context.language.words("negative_determiners")
    # Before a compound it may belong to the first noun, and with no article the rest is no phrase.
    compound = any(part.role is Role.COMPOUND for part in phrase.modifiers)
    if compound or not (phrase.determiner or phrase.owner or phrase.plural):
        return []
    plain = (part for part in loose if part.kind is Kind.ADJECTIVE and not part.determiner)
    return [
        part
        for part in plain
        if part.head.lemma not in picky and _describes(part.head.lemma, context.language)
    ]


def _one_conjunct(clause: Clause, context: Context) -> Found:
    language = context.language
    said = {
        clause.verb.lemma,
        *(word for p in clause.walk() for word in (p.head.lemma, p.marker, *p.determiner.split())),
    }
    if said & language.words("collective") or clause.monotone is not Monotone.UP:
        return
    for phrase in clause.phrases:
        if phrase.conjunction != language.table("templates")["both"] or phrase.monotone is not Monotone.UP:
            continue
        # "Tom and Ann sold their car" and "... were doctors" cannot be said of Tom in the same words.
        others = [part for own in clause.phrases if own is not phrase for part in own.walk()]
        if (
            any(
                part.entity == phrase.entity
                or (part.role is Role.COMPLEMENT and part.nominal)
                or (part.owner and part.owner.plural)
                for part in others
            )
            and phrase.role is Role.SUBJECT
        ):
            continue
        if phrase.role is Role.COMPLEMENT and phrase.nominal and clause.subject and clause.subject.plural:
            continue  # "their names were Bob and Bill"
        first = phrase._replace(conjunction="", conjuncts=(), pronoun="")
        for member in (first, *phrase.conjuncts[:3]):
            shares_article = member.kind is Kind.NOUN and not (
                member.determiner or member.owner or member.numeral
            )
            if member.nominal != first.nominal:
                continue
            if member is not first and (
                (shares_article and (first.determiner or first.owner)) or member.owner
            ):
                continue
            single = member._replace(role=phrase.role, marker=phrase.marker, fronted=phrase.fronted)
            yield clause.swap(phrase, single), "split coordination", "What holds of both holds of each."


def _appositions(clause: Clause, context: Context) -> Found:
    language = context.language
    for phrase in clause.walk():
        for part in phrase.tail:
            if part.role is not Role.APPOSITION or part.conjuncts or phrase.conjuncts or part.unsure:
                continue
            name, noun = (phrase, part) if phrase.kind is Kind.NAME else (part, phrase)
            described = (
                noun.kind is Kind.NOUN and (noun.determiner or noun.owner) and noun.plural == name.plural
            )
            if name.kind is Kind.NAME and described and name.types & noun.types:
                pair = {"X": name._replace(tail=()), "Y": noun.swap(part, None)}
                stated = language.build(language.table("templates")["identity"], clause, **pair)
                yield stated, "apposition", "The story calls them so in passing."


def _possessions(clause: Clause, context: Context) -> Found:
    language, templates = context.language, context.language.table("templates")
    for phrase in clause.walk():
        owner = phrase.owner
        if (
            owner is None
            or "person" not in owner.types
            or phrase.kind is not Kind.NOUN
            or language.is_quantified(owner)
        ):
            continue
        related = phrase.head.lemma in language.words("relatives")
        picked = (phrase.monotone is Monotone.NONE and clause.monotone is Monotone.UP) or any(
            part.head.lemma in language.words("selective") | language.words("privative")
            for part in phrase.modifiers
        )
        if (
            (related or (phrase.types & OWNED and not phrase.types & {"art", "text"}))
            and not picked
            and not phrase.tail
        ):
            countable = not phrase.plural and _is_countable(phrase.head.lemma, language)
            owned = phrase._replace(
                owner=None,
                fixed=True,
                determiner=templates["indefinite_article"] * countable,
                conjuncts=(),
                pronoun="",
            )
            yield (
                language.build(templates["possession"], clause, X=owner, Y=owned),
                "possessive",
                "The story says whose it is.",
            )


def _qualities(clause: Clause, context: Context) -> Found:
    """ "A dark forest" gives "The forest was dark"."""
    language = context.language
    for phrase in clause.walk():
        exists = (clause.monotone is Monotone.UP and not clause.modal) or language.is_definite(phrase)
        if (
            not exists
            or language.is_quantified(phrase)
            or phrase.role in (Role.COMPLEMENT, Role.COMPOUND, Role.APPOSITION)
        ):
            continue
        adjectives = _adjectives(phrase, context)
        for adjective in adjectives[:2]:
            word = adjective.head.lemma
            if not (
                phrase.tail
                or language.lexicon.verb_of(word)
                or word in language.words("attributive")
                or _is_relational(word, language)
            ):
                kept = tuple(part for part in phrase.modifiers if part not in adjectives)
                thing = language.definite(phrase._replace(modifiers=kept, conjuncts=(), pronoun=""))
                stated = language.build(language.table("templates")["identity"], clause, X=thing, Y=adjective)
                yield stated, "adjective as predicate", "The story describes it so."


def _describes(word: str, language: Language) -> bool:
    """It names a quality, unlike "grave" in "grave stones" or "standard" in "standard bearer"."""
    lexicon = language.lexicon
    return lexicon.knows(word, "a") and lexicon.uses(word, "a") >= 1.5 * lexicon.uses(word, "n")


def _is_countable(noun: str, language: Language) -> bool:
    plurals = language.lexicon.forms(noun, "n").get("NNS", ())
    return noun not in language.words("mass_nouns") and any(map(language.lexicon.zipf, plurals))


def _is_relational(word: str, language: Language) -> bool:
    """A medical school is not medical."""
    senses = language.lexicon.senses(word, "a")
    return not senses or senses[0][0].domain != "adj.all"
