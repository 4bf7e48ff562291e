"""The everyday categories of a language's `categories` table: a coupe is a car, and a car a vehicle."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from nlp_modules.language import Language
from nlp_modules.lexicon import CACHED_WORDS

# A noun belongs to a category when this much of its use does.
MEMBER_SHARE = 0.7


class Category(NamedTuple):
    word: str
    senses: tuple[str, ...]
    also: frozenset[str]
    excepted: frozenset[str]
    unless: frozenset[str]
    kinds: tuple[str, ...]
    markers: frozenset[str] | None
    verbs: frozenset[str] | None
    only: bool
    owned: bool
    definite: bool
    bound: bool
    bare: bool
    vague: bool
    indefinite: bool
    confidence: float


@cache
def categories(language: Language) -> dict[str, Category]:
    return {word: _read(word, fields) for word, fields in language.table("categories").items()}


@lru_cache(CACHED_WORDS)
def possible_categories(noun: str, language: Language) -> tuple[tuple[Category, frozenset[str]], ...]:
    """Each category that a noun may belong to, with the senses in which it does."""
    lexicon = language.lexicon
    above = {sense.name: lexicon.ancestors(sense.name).keys() for sense, _ in lexicon.senses(noun, "n")}
    found = []
    for category in categories(language).values():
        if noun == category.word or noun in category.excepted:
            continue
        if noun in category.also:
            found.append((category, frozenset(above)))
        elif not category.only:
            senses = frozenset(name for name in above if not above[name].isdisjoint(category.senses))
            found += [(category, senses)] if senses else []
    return tuple(found)


def categories_of(noun: str, shares: Mapping[str, float], language: Language) -> list[Category]:
    """Those that a noun belongs to, given the shares of its senses in its clause."""
    return [
        category
        for category, senses in possible_categories(noun, language)
        if sum(shares.get(sense, 0) for sense in senses) >= MEMBER_SHARE
    ]


def _read(word: str, fields: Mapping[str, Any]) -> Category:
    def words(name: str) -> frozenset[str]:
        return frozenset(fields.get(name, "").split())

    return Category(
        word,
        tuple(fields["senses"]),
        words("also"),
        words("except"),
        words("unless"),
        tuple(fields.get("kinds", "").split()),
        words("markers") if "markers" in fields else None,
        words("verbs") if "verbs" in fields else None,
        only=fields.get("only", False),
        owned=fields.get("owned", False),
        definite=fields.get("definite", False),
        bound=fields.get("bound", False),
        bare=fields.get("bare", False),
        vague=fields.get("vague", False),
        indefinite=fields.get("indefinite", False),
        confidence=fields.get("confidence", 0.95),
    )
