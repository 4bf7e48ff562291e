"""The places that a reader knows by name, each within the next: Montmartre, Paris, France, Europe."""

import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from nlp_modules.language import Language
from nlp_modules.story import Kind, Phrase, Role, Story, Word
from nlp_modules.word_lists import entries


class Site(NamedTuple):
    name: str
    kind: str
    """The section that lists it: "cities", "states", "countries", "regions", "landmarks"; or "continents"."""
    within: tuple[str, ...]
    """The places that hold it, smallest first."""

    def overlaps(self, other: "Site") -> bool:
        return self.name == other.name or self.name in other.within or other.name in self.within


class Gazetteer:
    def __init__(self, language: Language) -> None:
        places, compiled = language.table("places"), language.table("gazetteer")
        sections = {kind: compiled[kind] for kind in ("countries", "states", "cities")}
        sections |= {kind: places[kind] for kind in ("regions", "landmarks")}
        rows = {
            name: (kind, top)
            for kind, held in sections.items()
            for top in held
            for name in entries(held[top])
        }
        apart = set(entries(places["no_continent"]))

        def holders(name: str) -> tuple[str, ...]:
            return (rows[name][1], *holders(rows[name][1])) if name in rows and name not in apart else ()

        self.sites = {name: Site(name, kind, holders(name)) for name, (kind, _) in rows.items()}
        tops = {site.within[-1] for site in self.sites.values() if site.within} - rows.keys()
        self.sites |= {name: Site(name, "continents", ()) for name in sorted(tops)}
        self._named = self.sites | {alias: self.sites[name] for alias, name in places["aliases"].items()}
        self._with_article = frozenset(entries(places["with_article"]))
        self._article = places["definite_article"]
        self.famous: dict[str, list[Site]] = defaultdict(list)
        for kind in ("cities", "states", "countries"):
            self.famous[kind] = [self.sites[name] for name in entries(places[f"famous_{kind}"])]
        self.famous["continents"] = [self.sites[name] for name in sorted(tops)]
        hidden = entries(places["hidden_capitals"])
        self.capitals = {
            entries(city)[0]: top for top, city in compiled["capitals"].items() if top not in hidden
        }

    def find(self, phrase: Phrase) -> Site | None:
        """The place that a name stands for. "Paris, Texas" is only known to be in Texas."""
        if phrase.kind is not Kind.NAME:
            return None
        site = self.named(phrase.head.lemma)
        for part in phrase.tail:
            if part.role is Role.APPOSITION and part.kind is Kind.NAME:
                holder = self.named(part.head.lemma)
                if holder is None or holder.kind not in ("states", "countries", "regions"):
                    return None
                if not (site and holder.name in site.within):
                    return Site(phrase.head.lemma, "unknown", (holder.name, *holder.within))
        return site

    def named(self, name: str) -> Site | None:
        if not name.isascii():
            name = "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
        return self._named.get(name.removeprefix(f"{self._article.title()} "))

    def mentioned(self, story: Story) -> list[Site]:
        return [site for name in story.names if (site := self.named(name))]

    def rivals(self, site: Site, story: Story) -> list[Site]:
        """Famous places of its kind, if possible near it, that have nothing to do with the story."""
        told = [site, *(one for one in self.mentioned(story) if one.name not in site.within)]
        apart = [one for one in self.famous[site.kind] if not any(map(one.overlaps, told))]
        return [one for one in apart if one.within[-1:] == site.within[-1:]] or apart

    def phrase(self, name: str, role: Role, marker: str = "") -> Phrase:
        article = self._article if name in self._with_article else ""
        return Phrase(role, Kind.NAME, Word.new(name), marker, article, types=frozenset({"place"}))


@cache
def gazetteer(language: Language) -> Gazetteer:
    return Gazetteer(language)
