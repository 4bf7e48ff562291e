"""Who a famous name is, from WordNet: Edvard Munch is an instance of painter, glossed as Norwegian."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from nlp_modules.language import Language
from nlp_modules.lexicon import Sense
from nlp_modules.word_lists import entries


class Celebrity(NamedTuple):
    name: str
    trade: str
    country: str
    """Empty where readers might not agree on one."""
    sense: str


def plain(name: str) -> str:
    """Without capitals and accents, which players type as they please."""
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
    return name.lower()


class Celebrities:
    def __init__(self, language: Language) -> None:
        self._language, self._table = language, language.table("knowledge")
        self._adjectives = {
            adjective: country for country, adjective in language.table("places")["nationalities"].items()
        }
        self._adjectives |= self._table["gloss_nationalities"]
        self._nationality = re.compile(rf"\b({'|'.join(self._adjectives)})\b")
        people = [self._look_up(name) for name in entries(self._table["people"])]
        self.by_full_name = {plain(one.name): one for one in people}
        self.by_short_name = {
            short: next(one for one in people if f" {short} " in f" {plain(one.name)} ")
            for short in map(plain, entries(self._table["short_names"]))
        }
        self._short = {self.by_short_name[plain(name)]: name for name in entries(self._table["short_names"])}

    def find(self, name: str) -> Celebrity | None:
        return self.by_full_name.get(plain(name)) or self.by_short_name.get(plain(name))

    def colleagues(self, person: Celebrity) -> list[str]:
        """Others of the same trade, by the names that everyone knows them by."""
        return [
            name
            for one, name in self._short.items()
            if one.trade == person.trade and one != person and name.istitle()
        ]

    def _look_up(self, name: str) -> Celebrity:
        sense = self._language.lexicon.named(name)[0]
        stated = self._nationality.search(sense.gloss)
        sure = stated is not None and name not in entries(self._table["no_nationality"])
        return Celebrity(
            name, self._trade(sense), self._adjectives[stated[0]] if stated and sure else "", sense.name
        )

    def _trade(self, sense: Sense) -> str:
        """The nearest one; of two as near, the first in the table."""
        distances = self._language.lexicon.ancestors(sense.name)
        trades = [
            (distances[root], str(name))
            for name, trade in self._table["trades"].items()
            for root in trade["senses"]
            if root in distances
        ]
        return min(trades, key=lambda pair: pair[0])[1]


@cache
def celebrities(language: Language) -> Celebrities:
    return Celebrities(language)
