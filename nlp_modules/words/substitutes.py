"""Swap a verb, adjective or adverb, for a synonym or a hypernym: "Tom purchased a huge house"
gives "Tom bought a huge house" and "Tom purchased a big house".
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from nlp_modules.language import Language
from nlp_modules.lexicon import CACHED_WORDS, Pos, Sense
from nlp_modules.story import Clause, Kind, Phrase, Role, Word
from nlp_modules.words.replacement import (
    OLD_SHARE,
    differs,
    everyday_words,
    is_overruled,
    likeliest,
    listed,
    mentions,
)

Section = Literal["synonyms", "hypernyms"]

# A listed swap is refused if WordNet knows it, and its senses have less than this of the verb's use here.
LEAST_SHARE = 0.1
# How far readers agree with a swap that only WordNet and the masked model vouch for.
UNLISTED = 0.84


class Swap(NamedTuple):
    clause: Clause
    old: str
    new: str
    sense: str
    sure: bool
    """The language's lists vouch for it. Any other swap comes from WordNet alone."""

    @property
    def rule(self) -> str:
        return f"{self.sense}: {self.old} > {self.new}"


def verb_swaps(clause: Clause, section: Section, language: Language, *, unlisted: bool) -> Iterator[Swap]:
    verb = clause.verb.lemma
    if clause.fixed or not clause.verb.original:
        return
    patterns = _verbs(section, language).get(verb, ())
    sure = [new for pattern, others in patterns if language.fits(pattern, clause) for new in others]
    for new in dict.fromkeys(sure):
        if (swapped := _with_verb(clause, new, language)) and (sense := _link(clause, new, language)):
            yield Swap(swapped, verb, new, sense, sure=True)
    if unlisted and not patterns:
        yield from _wordnet_verbs(clause, section, language)


def _with_verb(clause: Clause, verb: str, language: Language) -> Clause | None:
    if mentions(clause, verb, besides=clause.verb.lemma):
        return None
    if clause.passive and verb in language.words("no_passive"):
        return None
    if clause.progressive and verb in language.words("stative_verbs"):
        return None
    return clause._replace(verb=Word.new(verb))


def _link(clause: Clause, new: str, language: Language) -> str | None:
    """The sense in which the clause's verb means the new one."""
    lexicon, shares = language.lexicon, language.senses.verb_shares(clause)
    targets = {sense.name for sense, _ in lexicon.senses(new, "v")}
    linked = {
        name: share for name, share in shares.items() if not targets.isdisjoint(lexicon.ancestors(name))
    }
    # Where WordNet does not link the two, the list meant the verb as it is usually read.
    meant = [linked] if linked else [[name] for name in shares]
    if any(is_overruled(clause.verb.lemma, "v", senses, language) for senses in meant):
        return None
    return likeliest(linked or shares) if not linked or sum(linked.values()) >= LEAST_SHARE else None


def _wordnet_verbs(clause: Clause, section: Section, language: Language) -> Iterator[Swap]:
    verb = clause.verb.lemma
    for own, name, new in _related_verbs(verb, section, language):
        swapped = language.senses.verb_shares(clause)[own] >= OLD_SHARE and _with_verb(clause, new, language)
        if swapped and _suits(swapped, language.lexicon.sense(name), language):
            yield Swap(swapped, verb, new, name, sure=False)


@lru_cache(CACHED_WORDS)
def _related_verbs(verb: str, section: Section, language: Language) -> list[tuple[str, str, str]]:
    """A sense of the verb, that sense or one above it, and a word for the latter. Light verbs have none."""
    senses = () if verb in language.words("never_alone") else language.lexicon.senses(verb, "v")
    return [
        (sense.name, name, new)
        for sense, share in senses
        if share >= LEAST_SHARE
        for name in ((sense.name,) if section == "synonyms" else sense.parents)
        for new in everyday_words(name, "v", language)
        if differs(verb, new)
    ]


def _suits(clause: Clause, sense: Sense, language: Language) -> bool:
    """The new verb takes these phrases, goes with them, and is read in the same sense among them."""
    senses = language.senses
    return (
        language.is_whole(clause)
        and senses.has_frame(clause, sense)
        and senses.verb_shares(clause)[sense.name] >= OLD_SHARE
        and all(senses.is_usual(phrase, clause) for phrase in clause.phrases)
    )


def quality_swaps(clause: Clause, section: Section, language: Language) -> Iterator[tuple[Phrase, Swap]]:
    """Each with the adjective or adverb that it replaces."""
    for phrase, described in _qualities(clause, language):
        old = phrase.head.lemma
        pos: Pos = "a" if phrase.kind is Kind.ADJECTIVE else "r"
        for types, new in _words(section, pos, language).get(old, ()):
            misplaced = phrase.role is Role.MODIFIER and {old, new} & listed("predicative", language)
            if misplaced or (types and types.isdisjoint(described)) or mentions(clause, new, besides=old):
                continue
            if is_overruled(old, pos, [sense := shared_sense(old, new, pos, language)], language):
                continue
            if " " not in new or not (phrase.modifiers or phrase.preverbal or phrase.role is Role.MODIFIER):
                swapped = clause.swap(phrase, phrase._replace(head=Word.new(new)))
                yield phrase, Swap(swapped, old, new, sense, sure=True)


def _qualities(clause: Clause, language: Language) -> Iterator[tuple[Phrase, frozenset[str]]]:
    """The player's adjectives and adverbs that stand free, each with the types of what it describes."""
    found = [(p, frozenset[str]()) for p in clause.phrases if p.kind is Kind.ADVERB]
    found += [
        (part, phrase.types)
        for phrase in clause.walk()
        if phrase.kind is Kind.NOUN and not phrase.fixed
        for part in phrase.modifiers
        if part.kind is Kind.ADJECTIVE and phrase.head.lemma not in language.words("relatives")
    ]
    subject, complement = clause.subject, clause.find(Role.COMPLEMENT)
    if subject and complement and clause.verb.lemma in listed("linking", language):
        # What follows may hang on this very adjective: "afraid of", "happy to".
        rest = (p for p in clause.phrases if p is not subject and p is not complement)
        if complement.kind is Kind.ADJECTIVE and all(language.is_adjunct(p, clause) for p in rest):
            found.append((complement, subject.types))
    return (pair for pair in found if pair[0].head.original and not (pair[0].tail or pair[0].fixed))


def shared_sense(old: str, new: str, pos: Pos, language: Language) -> str:
    """The sense that has both words or, where WordNet keeps them apart, the old word's commonest."""
    senses = [sense for sense, _ in language.lexicon.senses(old, pos)]
    return next((s.name for s in senses if new in s.words), senses[0].name if senses else f"{old}.{pos}")


def read_groups(groups: list[str]) -> Iterator[tuple[str, str]]:
    """Each old word with each new one."""
    for group in groups:
        words = [word.replace("_", " ") for word in group.split()]
        yield from ((old.lstrip("-"), new) for old in words for new in words if new[0] != "-" and new != old)


def _read_ladders(ladders: list[str]) -> Iterator[tuple[str, str]]:
    for *olds, new in map(str.split, ladders):
        yield from ((old, new) for old in olds)


@cache
def _words(section: Section, pos: Pos, language: Language) -> Mapping[str, list[tuple[frozenset[str], str]]]:
    read = read_groups if section == "synonyms" else _read_ladders
    found = defaultdict(list)
    table = language.table("substitutes")[section].get("adjectives" if pos == "a" else "adverbs", {})
    for types, lines in table.items():
        for old, new in read(lines):
            found[old].append((frozenset(types.split()) - {"any"}, new))
    return dict(found)


@cache
def _verbs(section: Section, language: Language) -> Mapping[str, list[tuple[str, list[str]]]]:
    found = defaultdict(list)
    for pattern, others in language.table("substitutes")[section]["verbs"].items():
        for verb in pattern.split()[1].split("|"):
            found[verb].append((pattern, others.split()))
    return dict(found)
