"""Say the opposite: "The forest was dark" contradicts "The forest was bright"."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from nlp_modules.lexicon import CACHED_WORDS, Lexicon, Pos
from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Phrase, Role, Word
from nlp_modules.words import everyday
from nlp_modules.words.everyday import Quality, by_word, is_free, kinds_of, listed, reword

# WordNet's antonym is taken when it is the antonym of this much of the word's use, and is this common.
ANTONYM_SHARE = 0.75
ANTONYM_ZIPF = 3.4


class Change(NamedTuple):
    clause: Clause
    source: str
    old: str
    new: str
    confidence: float
    deniable: bool
    """The story also entails the negation of the new clause."""


@dataclass(frozen=True)
class Opposites(Module):
    name = "opposites"
    summary = "Watson turns a word into its opposite."

    unlisted: bool = setting(True, "Also try WordNet’s antonyms that the word lists lack.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if not everyday.is_plain_fact(clause):
            return
        for way in (_adjectives, _verbs, _adverbs, _prepositions):
            for change in way(clause, context):
                if change.source == "wordnet" and not self.unlisted:
                    continue
                yield self.step(
                    change.clause,
                    Relation.ALTERNATION,
                    f"{change.source}: {change.old} > {change.new}",
                    f"The story says “{change.old}”, and “{change.new}” is its opposite.",
                    confidence=change.confidence,
                    last=not change.deniable,
                )


def _adjectives(clause: Clause, context: Context) -> Iterator[Change]:
    language = context.language
    for quality in everyday.qualities(clause, language):
        adjective, bearer, predicate = quality
        if adjective.kind is not Kind.ADJECTIVE or not _stands_alone(quality, clause, context):
            continue
        old = adjective.head.lemma
        for source, new in _antonyms(quality, context):
            # "The young butler" may be taken for another butler.
            confidence = 0.96 if predicate else 0.85 if language.is_definite(bearer) else 0.92
            confidence -= 0.05 * (source == "wordnet")
            deniable = predicate and not adjective.modifiers
            yield Change(reword(clause, adjective, new), source, old, new, confidence, deniable)


def _stands_alone(quality: Quality, clause: Clause, context: Context) -> bool:
    """Nothing hangs on the adjective that its opposite might not take: "happy *to help*", "*wide* open"."""
    adjective, language = quality.adjective, context.language
    if adjective.tail or any(p.head.lemma not in listed(language, "degrees") for p in adjective.modifiers):
        return False
    if not quality.predicate:
        return True
    rest = (p for p in clause.phrases if p is not adjective and p is not quality.bearer)
    return all(p.role is Role.SUBJECT or p.types & {"time", "place"} for p in rest)


def _antonyms(quality: Quality, context: Context) -> Iterator[tuple[str, str]]:
    language, told, old = context.language, context.story.lemmas, quality.adjective.head.lemma
    scales = by_word(language, "everyday", "qualities").get(old, ())
    kinds = kinds_of(quality.bearer, language) | {"predicate" if quality.predicate else "attribute"}
    if quality.bearer.fixed and not quality.predicate:
        scales = [scale for scale in scales if scale.bare]
    if scale := next((scale for scale in scales if scale.of(kinds)), None):
        yield from ((scale.name, new) for new in scale.rivals(old, told))
    elif quality.predicate and not scales and _is_plain_adjective(old, context):
        antonym = wordnet_antonym(language.lexicon, old, "a")
        if antonym and antonym not in told:
            yield "wordnet", antonym


def _is_plain_adjective(word: str, context: Context) -> bool:
    """One that is an adverb too ("close", "inside") has too many senses for WordNet's counts."""
    language = context.language
    return word not in listed(language, "no_antonym") and not language.lexicon.knows(word, "r")


@lru_cache(CACHED_WORDS)
def wordnet_antonym(lexicon: Lexicon, word: str, pos: Pos) -> str | None:
    shares: Counter[str] = Counter()
    for sense, share in lexicon.senses(word, pos):
        if word in sense.antonyms:
            shares[sense.antonyms[word]] += round(100 * share)
    for antonym, percent in shares.most_common(1):
        if percent >= 100 * ANTONYM_SHARE and lexicon.zipf(antonym) >= ANTONYM_ZIPF:
            return antonym
    return None


def _verbs(clause: Clause, context: Context) -> Iterator[Change]:
    for pair, new in everyday.other_verbs(clause, "opposites", context):
        # Who opened a door may close it later, so only some pairs hold beyond the one occasion.
        if clause.perfect and not pair.sure:
            continue
        changed = clause._replace(verb=Word.new(new))
        yield Change(changed, pair.name, clause.verb.lemma, new, 0.95 if pair.sure else 0.9, pair.sure)


def _adverbs(clause: Clause, context: Context) -> Iterator[Change]:
    """Particles too: "turned the lamp *on*"."""
    language = context.language
    for phrase in clause.phrases:
        if phrase.nominal or phrase.marker or phrase.tail or phrase.fronted or not is_free(phrase):
            continue
        if clause.find(Role.COMPLEMENT) not in (None, phrase):
            continue  # it may belong to the adjective: "hollow inside"
        old = phrase.head.lemma
        told = context.story.lemmas - language.words("particles")
        for pair in by_word(language, "opposites", "adverbs").get(old, ()):
            if _suits(pair, clause) and not _does_both(clause, phrase, pair, context):
                for new in pair.rivals(old, told):
                    deniable = pair.sure and not phrase.modifiers
                    yield Change(reword(clause, phrase, new), pair.name, old, new, 0.93, deniable)


def _prepositions(clause: Clause, context: Context) -> Iterator[Change]:
    language = context.language
    for phrase in clause.phrases:
        if phrase.role is not Role.OBLIQUE or clause.fixed or not is_free(phrase) or not phrase.nominal:
            continue
        for pair in by_word(language, "opposites", "prepositions").get(phrase.marker, ()):
            fits = _suits(pair, clause) and pair.of(kinds_of(phrase, language))
            if fits and not _does_both(clause, phrase, pair, context):
                for new in pair.rivals(phrase.marker, frozenset()):
                    changed = clause.swap(phrase, phrase._replace(marker=new))
                    yield Change(changed, pair.name, phrase.marker, new, 0.92, pair.sure)


def _suits(pair: everyday.Contrast, clause: Clause) -> bool:
    return not pair.verbs or clause.verb.lemma in pair.verbs


def _does_both(clause: Clause, phrase: Phrase, pair: everyday.Contrast, context: Context) -> bool:
    """ "Up" and "on" are in most stories, so they count only with the same verb or the same thing."""
    own = phrase.marker or phrase.head.lemma
    for other in context.story.clauses:
        for part in other.phrases:
            word = part.marker or part.head.lemma
            related = other.verb.lemma == clause.verb.lemma or (part.nominal and part.entity == phrase.entity)
            if related and word != own and word in pair.words:
                return True
    return False
