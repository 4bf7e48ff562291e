"""What tells one version from another, a line each."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from game.tuning import fields
from game.tuning.drafts import rule_name
from game.tuning.fields import BLOCKS, OWN_RULES
from game.tuning.version import Version


class Difference(NamedTuple):
    field: str
    before: Any
    after: Any
    """Of a list, these are one entry, and None where it is absent."""
    words: str


def between(old: Version, new: Version) -> list[Difference]:
    before, after = fields.values_of(old.changes), fields.values_of(new.changes)
    known = fields.all_fields()
    found: list[Difference] = []
    for name in before | after:
        was, now = before.get(name), after.get(name)
        if was == now:
            continue
        if name == OWN_RULES:
            found += _own_rules(before[name], after[name])
        elif name in BLOCKS.values():
            found += _blocks(name, set(before[name]), set(after[name]))
        else:
            title = known[name].title if name in known else name
            if name in known and name.startswith("modules."):
                module = name.split(".")[1]
                title = module if name == f"modules.{module}.on" else f"{module}, {title.lower()}"
            found.append(Difference(name, was, now, f"{title}: {said(was)} → {said(now)}"))
    return found


def said(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "unset" if value is None else json.dumps(value, ensure_ascii=False)


def _blocks(name: str, was: set[str], now: set[str]) -> Iterator[Difference]:
    kind = name.removeprefix("blocked_").removesuffix("s")
    for entry in sorted(now - was):
        yield Difference(name, None, entry, f"Block the {kind} {entry}")
    for entry in sorted(was - now):
        yield Difference(name, entry, None, f"Unblock the {kind} {entry}")


def _own_rules(was: list[Mapping[str, Any]], now: list[Mapping[str, Any]]) -> Iterator[Difference]:
    before, after = ({rule_name(rule): rule for rule in rules} for rules in (was, now))
    for name in sorted(before | after):
        old, new = before.get(name), after.get(name)
        if old == new:
            continue
        if old and new:
            parts = [
                f"{key}: {said(old.get(key))} → {said(new.get(key))}"
                for key in {**old, **new}
                if old.get(key) != new.get(key)
            ]
        else:
            written = (old or new or {}).items()
            parts = [f"{key}: {said(value)}" for key, value in written if key not in ("module", "name")]
        verb = "Edit" if old and new else "Add" if new else "Remove"
        yield Difference(OWN_RULES, old, new, f"{verb} the own rule {name} ({'; '.join(parts)})")
