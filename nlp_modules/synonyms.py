"""Say it in another word: "Tom purchased a sofa" gives "Tom bought a sofa" and "Tom purchased a couch"."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from nlp_modules.language import Language
from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Phrase
from nlp_modules.words.replacement import (
    OLD_SHARE,
    differs,
    everyday_words,
    free_nouns,
    is_overruled,
    is_set_phrase,
    likeliest,
    listed,
    mentions,
    renamed,
)
from nlp_modules.words.substitutes import UNLISTED, Swap, quality_swaps, read_groups, shared_sense, verb_swaps

# A listed noun is replaced only if the sense that it shares has this much of its use in the clause.
LISTED_SHARE = 0.3

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class Synonyms(Module):
    name = "synonyms"
    summary = "Watson says the same in other words."
    level = 2
    starts_from = frozenset({Relation.FORWARD, Relation.ALTERNATION, Relation.INDEPENDENT})

    unlisted: bool = setting(True, "Also try WordNet’s synonyms that the word lists lack.")
    within: int = setting(
        4, "Such a word must be among this many of the masked model’s best.", least=1, most=1000
    )

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        language = context.language
        swaps = [
            *(swap for noun in free_nouns(clause, language) for swap in self._nouns(noun, clause, language)),
            *verb_swaps(clause, "synonyms", language, unlisted=self.unlisted),
            *(swap for _, swap in quality_swaps(clause, "synonyms", language)),
        ]
        for swap in swaps:
            yield self.step(
                swap.clause,
                Relation.EQUIVALENT,
                swap.rule,
                f'Here "{swap.new}" means the same as "{swap.old}".',
                confidence=0.95 if swap.sure else UNLISTED,
                within=0 if swap.sure else self.within,
            )

    def _nouns(self, phrase: Phrase, clause: Clause, language: Language) -> Iterator[Swap]:
        if is_set_phrase(phrase, language):
            return
        old = phrase.head.lemma
        sure = _listed_nouns(language).get(old, [])
        if not sure and (not self.unlisted or old in listed("kept", language)):
            return
        shares = language.senses.noun_shares(phrase, clause)
        found = _in_sense(old, sure, shares, language) if sure else _from_wordnet(old, shares, language)
        for new, sense in found:
            if mentions(clause, new, besides=old) or not (other := renamed(phrase, new, language)):
                continue
            swapped = clause.swap(phrase, other)
            if sure or language.senses.is_usual(other, swapped):
                yield Swap(swapped, old, new, sense, bool(sure))


def _in_sense(old: str, news: list[str], shares: Mapping[str, float], language: Language) -> Pairs:
    pairs = ((new, shared_sense(old, new, "n", language)) for new in news)
    return [
        (new, sense)
        for new, sense in pairs
        if shares.get(sense, 1) >= LISTED_SHARE and not is_overruled(old, "n", [sense], language)
    ]


def _from_wordnet(old: str, shares: Mapping[str, float], language: Language) -> Pairs:
    sense = likeliest(shares, OLD_SHARE)
    return (
        [(new, sense) for new in everyday_words(sense, "n", language) if differs(old, new)] if sense else []
    )


@cache
def _listed_nouns(language: Language) -> Mapping[str, list[str]]:
    found = defaultdict(list)
    for old, new in read_groups(language.table("substitutes")["synonyms"]["nouns"]):
        found[old].append(new)
    return dict(found)
