"""Generalise a word: "Tom came in his coupe" gives "Tom came in his car".

Under a negation the valid step is the other way: "Nobody saw a dog" gives "Nobody saw a puppy".
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from nlp_modules.language import Language
from nlp_modules.lexicon import CACHED_WORDS
from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role, Word
from nlp_modules.words.categories import Category, categories, categories_of
from nlp_modules.words.replacement import (
    OLD_SHARE,
    everyday_words,
    free_nouns,
    is_set_phrase,
    likeliest,
    listed,
    mentions,
    renamed,
)
from nlp_modules.words.substitutes import UNLISTED, Swap, quality_swaps, shared_sense, verb_swaps

CONCRETE = frozenset({"person", "animal", "thing", "place", "plant"})
COMMONER_BY = 0.3


@dataclass(frozen=True)
class Hypernyms(Module):
    name = "hypernyms"
    summary = "Watson calls a thing by its kind."

    unlisted: bool = setting(True, "Also try WordNet’s hypernyms that the word lists lack.")
    within: int = setting(
        3, "Such a word must be among this many of the masked model’s best.", least=1, most=1000
    )
    category_within: int = setting(
        12, "And a category, after a verb that is not listed for it, among this many.", least=1, most=1000
    )
    narrowing: bool = setting(True, "Under a negation, narrow a noun: “Nobody saw a puppy”.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        language = context.language
        for phrase in free_nouns(clause, language):
            if phrase.monotone is Monotone.UP and not _leans_on_noun(phrase, language):
                yield from self._broader(phrase, clause, context)
            elif phrase.monotone is Monotone.DOWN and self.narrowing:
                yield from self._narrower(phrase, clause, language)
        if clause.monotone is Monotone.UP:
            for swap in verb_swaps(clause, "hypernyms", language, unlisted=self.unlisted):
                yield self._step(swap, f"To {swap.old} is one way to {swap.new}.")
        for phrase, swap in quality_swaps(clause, "hypernyms", language):
            if phrase.monotone is Monotone.UP and not phrase.modifiers:
                yield self._step(swap, f"What is {swap.old} is {swap.new}.")

    def _broader(self, phrase: Phrase, clause: Clause, context: Context) -> Iterator[Step]:
        language = context.language
        old, shares = phrase.head.lemma, language.senses.noun_shares(phrase, clause)
        found = categories_of(old, shares, language)
        for category in found:
            new = _suits(category, phrase, clause, language) and _as_member(phrase, category, language)
            if new and not _clashes(new, category, clause, language):
                sure = _is_sure(category, phrase, clause)
                swapped = clause.swap(phrase, new)
                if sure or language.senses.is_usual(new, swapped):
                    swap = Swap(swapped, old, category.word, category.senses[0], sure)
                    reason = _is_a(old, category.word, language)
                    step = self._step(swap, reason, category.confidence, self.category_within)
                    yield step._replace(last=_has_rival(new, category, context))
        if self.unlisted and not found and phrase.types & CONCRETE and not is_set_phrase(phrase, language):
            for swap in _parents(phrase, likeliest(shares, OLD_SHARE), clause, language):
                yield self._step(swap, _is_a(old, swap.new, language))

    def _narrower(self, phrase: Phrase, clause: Clause, language: Language) -> Iterator[Step]:
        old = phrase.head.lemma
        category = categories(language).get(old)
        if category is None or phrase.modifiers or phrase.tail or is_set_phrase(phrase, language):
            return
        # "Every dog fled" suggests that there were dogs, which "every animal fled" does not.
        confidence = 0.92 if clause.monotone is Monotone.DOWN else 0.8
        for kind in category.kinds:
            if not mentions(clause, kind, besides=old) and (new := renamed(phrase, kind, language)):
                sense = shared_sense(kind, kind, "n", language)
                swap = Swap(clause.swap(phrase, new), old, kind, sense, sure=True)
                yield self._step(swap, _is_a(kind, old, language), confidence)

    def _step(self, swap: Swap, reason: str, confidence: float = 0.95, within: int = 0) -> Step:
        step = self.step(swap.clause, Relation.FORWARD, swap.rule, reason, confidence=confidence)
        return step if swap.sure else step._replace(confidence=UNLISTED, within=within or self.within)


def _leans_on_noun(phrase: Phrase, language: Language) -> bool:
    """What follows needs this very noun: "the key to the door", "a glass of wine", "a doctor but a fool"."""
    if phrase.conjunction not in ("", language.table("templates")["both"]):
        return True
    free = language.words("place_markers") | listed("free_markers", language)
    return any(
        part.marker not in free and (part.role is not Role.CLAUSE or part.fixed) for part in phrase.tail
    )


def _suits(category: Category, phrase: Phrase, clause: Clause, language: Language) -> bool:
    if phrase.marker and category.markers is not None and phrase.marker not in category.markers:
        return False
    if is_set_phrase(phrase, language) and (phrase.marker or not category.bare):
        return False
    if mentions(clause, category.word, besides=phrase.head.lemma):
        return False
    if category.bound and not phrase.owner:
        return False
    # "Had a wife" is no more "had a woman" than "his wife" is "his woman".
    had = phrase.role is Role.OBJECT and clause.verb.lemma in language.words("function_words")
    if category.vague and (phrase.role is Role.COMPLEMENT or phrase.owner or had):
        return False
    if category.indefinite and (phrase.role is not Role.SUBJECT or language.is_definite(phrase)):
        return False
    return not any(category.unless & other.types for other in clause.walk())


def _clashes(new: Phrase, category: Category, clause: Clause, language: Language) -> bool:
    """ "The butler hit the maid" is not "The servant hit the maid": which servant?"""
    if not (category.vague or new.conjuncts or language.is_definite(new)):
        return False
    others = (p.head.lemma for p in clause.walk() if p.kind is Kind.NOUN and p.entity != new.entity)
    return any(_belongs(noun, category, language) for noun in others)


def _has_rival(new: Phrase, category: Category, context: Context) -> bool:
    """With a maid and a butler in the story, "The servant did not scream" may be true of the other."""
    if new.role is not Role.SUBJECT and not context.language.is_definite(new):
        return False
    others = (p for clause in context.story.clauses for p in clause.walk() if p.entity != new.entity)
    if category.vague:
        return any("person" in other.types for other in others)
    return any(p.kind is Kind.NOUN and _belongs(p.head.lemma, category, context.language) for p in others)


@lru_cache(CACHED_WORDS)
def _belongs(noun: str, category: Category, language: Language) -> bool:
    shares = {sense.name: share for sense, share in language.lexicon.senses(noun, "n")}
    return noun == category.word or category in categories_of(noun, shares, language)


def _is_sure(category: Category, phrase: Phrase, clause: Clause) -> bool:
    if category.verbs is None or phrase.marker:
        return True
    acted_on = phrase.role is Role.OBJECT or (phrase.role is Role.SUBJECT and clause.passive)
    return acted_on and clause.verb.lemma in category.verbs


def _as_member(phrase: Phrase, category: Category, language: Language) -> Phrase | None:
    """The phrase with the category's word, and only such an owner, article and adjectives as go with it."""
    plain = _plain(phrase, language)
    article = language.table("templates")["indefinite_article"]
    if is_set_phrase(phrase, language):
        plain = plain._replace(determiner=article * (category.word not in language.words("mass_nouns")))
    elif language.is_definite(phrase) and not _stays_definite(phrase, category):
        countable = not (phrase.plural or phrase.head.lemma in language.words("mass_nouns"))
        plain = plain._replace(owner=None, determiner=article * countable)
    return renamed(plain, category.word, language)


def _stays_definite(phrase: Phrase, category: Category) -> bool:
    """ "The animal barked" and "washed his car", but "fed an animal"."""
    if category.owned or phrase.owner:
        return category.owned
    return phrase.role is Role.SUBJECT or category.vague or category.definite


def _plain(phrase: Phrase, language: Language) -> Phrase:
    """A small elephant is no small animal, so most adjectives go."""
    stays = listed("absolute", language) | language.words("selective")
    return phrase._replace(modifiers=tuple(part for part in phrase.modifiers if part.head.lemma in stays))


def _parents(phrase: Phrase, sense: str | None, clause: Clause, language: Language) -> Iterator[Swap]:
    old = phrase.head.lemma
    if sense is None or phrase.owner or old in listed("kept", language):
        return
    for parent in language.lexicon.sense(sense).parents:
        for word in everyday_words(parent, "n", language):
            # To most people a river is no stream, whatever WordNet says; a true kind is the commoner word.
            if language.lexicon.zipf(word) < language.lexicon.zipf(old) + COMMONER_BY:
                continue
            if word in categories(language) or mentions(clause, word, besides=old):
                continue
            new = renamed(_plain(phrase, language), word, language)
            if new and language.senses.is_usual(new, swapped := clause.swap(phrase, new)):
                yield Swap(swapped, old, word, parent, sure=False)


@lru_cache(CACHED_WORDS)
def _is_a(kind: str, category: str, language: Language) -> str:
    article = language.table("templates")["indefinite_article"] * (kind not in language.words("mass_nouns"))
    one = language.say(Phrase(Role.SUBJECT, Kind.NOUN, Word.new(kind), determiner=article))
    return f"{one.capitalize()} is a kind of {category}."
