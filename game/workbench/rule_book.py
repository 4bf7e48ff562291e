"""The verb-frame and multiword rules in force: the admins' own, and the built-in ones that they leave."""

import re
from collections.abc import Mapping
from functools import cache
from sys import intern
from typing import Any, NamedTuple

from generation import glossary
from generation.tuning import Tuning
from nlp_modules.language import BOOKS, Consequence


class Entry(NamedTuple):
    module: str
    name: str
    fields: Mapping[str, Any]
    own: bool

    @property
    def group(self) -> str:
        """The name under which it is counted and blocked."""
        return f"{self.module}/{self.name}"

    @property
    def built_in(self) -> Mapping[str, Any] | None:
        return glossary.built_in_rules(self.module).get(self.name)

    @property
    def conclusions(self) -> list[tuple[str, str]]:
        return [(kind.value, text) for kind in Consequence for text in self.fields.get(kind, ())]

    def record(self) -> dict[str, Any]:
        return {"module": self.module, "name": self.name, **self.fields, "own": self.own}


def own(tuning: Tuning) -> list[Entry]:
    return [Entry(rule.module, rule.name, dict(rule), True) for rule in tuning.own_rules]


def find(tuning: Tuning, module: str, name: str) -> Entry | None:
    """An own rule, or else a built-in one."""
    for rule in tuning.own_rules:
        if (rule.module, rule.name) == (module, name):
            return Entry(module, name, dict(rule), True)
    fields = glossary.built_in_rules(module).get(name)
    return Entry(module, name, fields, False) if fields else None


def editable(tuning: Tuning, group: str) -> str | None:
    """The name of the rule behind a step's group, if the editor can open it."""
    module, name = glossary.split(group)
    return name if module in BOOKS and find(tuning, module, name) else None


def search(query: str, module: str = "") -> list[Entry]:
    """The built-in rules with all the words; first those that have them in the name or the pattern."""
    wanted = [glossary.readings(word) for word in _words(query)]
    found = [
        (not all(forms & leading for forms in wanted), entry)
        for entry, leading, every in _built_in()
        if module in ("", entry.module) and all(forms & every for forms in wanted)
    ]
    return [entry for _, entry in sorted(found, key=lambda pair: pair[0])]


@cache
def _built_in() -> list[tuple[Entry, set[str], set[str]]]:
    found = []
    for module in BOOKS:
        for name, fields in glossary.built_in_rules(module).items():
            entry = Entry(module, name, fields, False)
            leading = _words(f"{entry.group} {fields['when']}")
            said = " ".join(f"{kind} {text}" for kind, text in entry.conclusions)
            found.append((entry, leading, leading | _words(said)))
    return found


def _words(text: str) -> set[str]:
    return set(map(intern, re.findall(r"[^\W_]+", text.lower())))
