"""A draft is a version that is not stored yet: some edits to another, checked.

draft(live, Edits(add={"blocked_rules": ["verb_frames/trade.buy-thing"]}, set={"depth": 2}))
"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from game.feedback.naming import squeezed
from game.tuning import fields
from game.tuning.fields import BLOCKS, LISTS, OWN_RULES, Invalid
from game.tuning.rules import Rules
from game.tuning.version import DEFAULTS, GAME, Version
from generation import glossary
from generation.origins import tidy_name
from generation.tuning import Tuning, TuningError, require_base_forms
from nlp_modules.language import BOOKS
from nlp_modules.module import LEVELS, registry

UNNUMBERED = 0
NOT_BELOW = {
    "longest_case": "shortest_case",
    "pairs_a_story": "shortest_case",
    "agreement_points": "judgment_points",  # or it would pay to disagree
    "most_story_points_a_day": "most_story_points",
}
_RULES = TypeAdapter(Rules)


class Edits(BaseModel):
    """Edits name only what they touch, so they can be made again on top of someone else's version."""

    model_config = ConfigDict(extra="forbid")

    set: dict[str, Any] = {}
    """Values by their dotted names. None is the default."""
    add: dict[str, list[Any]] = {}
    """Entries for the lists. To edit a rule, add it and remove its name."""
    remove: dict[str, list[str]] = {}
    """An own rule is named as "verb_frames/its name"."""
    unseen: list[str] = []
    """Rules to block just as they are spelt, though no stored pair has them."""


def draft(base: Version, edits: Edits) -> Version:
    """Raise `Invalid` with the first field at fault."""
    values = {name: value for name, value in _kept(base).items() if name not in edits.set}
    values |= {name: value for name, value in edits.set.items() if value is not None}
    for name in edits.set:
        if name not in (*fields.all_fields(), *LISTS, *fields.flat(base.changes)):
            raise fields.unknown(name, (*fields.all_fields(), *LISTS))
    for name in (*edits.remove, *edits.add):
        if name not in LISTS:
            raise fields.unknown(name, LISTS)
        gone = {_key(name, entry) for entry in (*edits.remove.get(name, ()), *edits.add.get(name, ()))}
        had = _listed(name, values.get(name, []))
        values[name] = [*(entry for entry in had if _key(name, entry) not in gone), *edits.add.get(name, ())]
    return _checked(values, base)


def whole(tables: Mapping[str, Any], base: Version = DEFAULTS) -> Version:
    """A draft that replaces everything, as a file does. What it does not name has its default."""
    return _checked(fields.flat(tables), base)


def rule_name(rule: Mapping[str, Any]) -> str:
    return f"{rule.get('module')}/{rule.get('name')}"


def require_playable(version: Version) -> None:
    tuning = version.tuning
    if not any(tuning.of(name).on and tuning.level_of(name) == LEVELS[0] for name in registry()):
        raise Invalid("modules", "At least one module of level 1 must be on, or newcomers get no hypotheses.")


def _kept(base: Version) -> dict[str, Any]:
    """All that a new version inherits: not a value that this release no longer has."""
    readable = base.tuning.model_dump(mode="json", exclude_defaults=True) | {GAME: base.changes.get(GAME, {})}
    known = (*fields.all_fields(), *LISTS)
    return {name: value for name, value in fields.flat(readable).items() if name in known or _absent(name)}


def _checked(values: dict[str, Any], base: Version) -> Version:
    # What was set for a plug-in that has gone is carried along unchecked, and is there if it comes back.
    inherited = fields.flat(base.changes)
    aside = {name: value for name, value in values.items() if _absent(name) and inherited.get(name) == value}
    values = {name: value for name, value in values.items() if name not in aside}
    known = fields.all_fields()
    for name, value in values.items():
        if name in LISTS:
            values[name] = _listed(name, value)
        elif name not in known:
            raise fields.unknown(name, (*known, *LISTS))
        elif isinstance(value, bool) and known[name].kind != "bool":
            raise Invalid(name, "Give a value, not true or false.")
    blocks = values.get("blocked_rules", [])
    orphans = [
        name for name in inherited.get("blocked_rules", ()) if name in blocks and _orphan(name, values)
    ]
    tables = fields.nested(values | {"blocked_rules": [name for name in blocks if name not in orphans]})
    game = _game(tables.pop(GAME, {}))
    tuning = _tuning(tables, base)
    checked = fields.flat(tuning.model_dump(mode="json", exclude_defaults=True) | {GAME: game}) | aside
    if tuning.mix != DEFAULTS.tuning.mix:  # the shares add up only together, whatever the defaults become
        checked |= fields.flat({"mix": tuning.mix.model_dump()})
    if orphans:
        checked["blocked_rules"] = sorted([*tuning.blocked_rules, *orphans])
    return Version(UNNUMBERED, fields.nested(checked))


def _tuning(tables: dict[str, Any], base: Version) -> Tuning:
    """A refusal names a list and its entry, not the entry's place, which the admin never sees."""
    # Watson keeps them in this order, and an error gives a place in it.
    rules = sorted(tables.get(OWN_RULES, ()), key=lambda rule: _key(OWN_RULES, rule))
    try:
        tuning = Tuning.read(tables | {OWN_RULES: rules})
        for place, rule in enumerate(tuning.own_rules):
            if rule != base.own_rules.get((rule.module, rule.name)):
                require_base_forms(rule, f"{OWN_RULES}.{place}.")
    except TuningError as error:
        name, *path = error.field.split(".")
        if name == OWN_RULES and path:
            where = ", ".join([_key(name, rules[int(path[0])])[:100], *path[1:2]])
            raise Invalid(name, f"In {where}: {error.cause}") from None
        raise Invalid(name if name in BLOCKS.values() else error.field, error.cause) from None
    return tuning


def _game(given: Mapping[str, Any]) -> dict[str, Any]:
    try:
        rules = asdict(_RULES.validate_python(given))
    except ValidationError as error:
        problem = TuningError.of(error, GAME)
        raise Invalid(problem.field, problem.cause) from None
    for upper, lower in NOT_BELOW.items():
        if rules[upper] < rules[lower]:
            name, other, side = (upper, lower, "less") if upper in given else (lower, upper, "more")
            title = fields.all_fields()[f"{GAME}.{other}"].title
            raise Invalid(f"{GAME}.{name}", f"It cannot be {side} than “{title}”, which is {rules[other]}.")
    if rules["most_story_points"] * rules["old_story_share"] < 1:
        raise Invalid(
            f"{GAME}.old_story_share", "This share of a new story's points must come to at least 1."
        )
    return {name: rules[name] for name in given if rules[name] != getattr(DEFAULTS.rules, name)}


def _absent(name: str) -> bool:
    return name.startswith("modules.") and name.split(".")[1] not in registry()


def _orphan(block: str, values: Mapping[str, Any]) -> bool:
    """Whether a block, sound when it was made, names a module or a rule that has since gone."""
    module, entry = glossary.split(block)
    if module in BOOKS:
        own = {_key(OWN_RULES, rule) for rule in values.get(OWN_RULES, ())}
        return f"{module}/{entry}" not in own and not glossary.built_in_rule(module, entry)
    return module not in registry()


def _listed(name: str, value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise Invalid(name, "Give a list.")
    return value


def _key(name: str, entry: Any) -> str:
    """The same for two entries of a list that mean the same."""
    text = tidy_name(rule_name(entry) if isinstance(entry, Mapping) else str(entry))
    return squeezed(text) if name == "blocked_rules" else text if name == OWN_RULES else text.lower()
