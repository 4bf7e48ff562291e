"""Word lists inside a language's tables: one string each, with "_" inside an entry of several words."""

from functools import cache
from typing import Any

from nlp_modules.language import Language


def entries(text: str) -> list[str]:
    return [entry.replace("_", " ") for entry in text.split()]


@cache
def listed(language: Language, path: str) -> frozenset[str]:
    """The list at a path of table, sections and key, such as "places.uses.far"."""
    name, *keys = path.split(".")
    found: Any = language.table(name)
    for key in keys:
        found = found[key]
    return frozenset(entries(found))
