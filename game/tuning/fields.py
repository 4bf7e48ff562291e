"""Every value that an admin can set, by its dotted name: for the form, the diff and the messages."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from game.errors import Refusal
from game.tuning.rules import Rules
from game.tuning.version import GAME
from generation.tuning import Mix, ModuleTuning, Tuning
from nlp_modules.module import LEVELS, Module, broken_modules, registry
from nlp_modules.settings import Kind, settings_of

BLOCKS = {"rule": "blocked_rules", "sense": "blocked_senses", "word": "blocked_words"}
OWN_RULES = "own_rules"
LISTS = (*BLOCKS.values(), OWN_RULES)
"""These are added to and taken from, so that two admins' entries can both stand."""


class Invalid(Refusal):
    """A change is refused because of one field."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(f"{field}: {cause}" if field else cause)
        self.field, self.cause = field, cause


class Field(NamedTuple):
    name: str
    title: str
    kind: Kind
    default: Any
    least: float | None = None
    most: float | None = None
    help: str = ""
    choices: tuple[Any, ...] = ()


@cache
def game_fields() -> list[Field]:
    schemas = TypeAdapter(Rules).json_schema()["properties"]
    return [_of_schema(f"{GAME}.{name}", own) for name, own in schemas.items() if "minimum" in own]


@cache
def selection_fields() -> list[Field]:
    depth = _of_schema("depth", Tuning.model_json_schema()["properties"]["depth"], "Most steps in a chain")
    shares = Mix.model_json_schema()["properties"]
    return [depth, *(_of_schema(f"mix.{label}", own, f"Share of {label}") for label, own in shares.items())]


@cache
def module_fields(module: type[Module]) -> list[Field]:
    """On, level and weight, and then the module's own."""
    at = f"modules.{module.name}"
    return [
        Field(f"{at}.on", "On", "bool", True),
        Field(f"{at}.level", "Level", "int", module.level, LEVELS[0], LEVELS[-1]),
        _of_schema(f"{at}.weight", ModuleTuning.model_json_schema()["properties"]["weight"]),
        *(
            Field(
                f"{at}.settings.{name}",
                name.replace("_", " ").capitalize(),
                own.kind,
                own.default,
                own.least,
                own.most,
                own.help,
                own.choices,
            )
            for name, own in settings_of(module).items()
        ),
    ]


def all_fields() -> dict[str, Field]:
    of_modules = (field for module in registry().values() for field in module_fields(module))
    broken = (Field(f"modules.{name}.on", "On", "bool", True) for name in broken_modules())
    return {field.name: field for field in (*selection_fields(), *game_fields(), *of_modules, *broken)}


def values_of(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Every field's value in a version, with whatever it keeps for a module that is not installed."""
    defaults = {name: field.default for name, field in all_fields().items()}
    return defaults | {name: [] for name in LISTS} | flat(changes)


def flat(tables: Mapping[str, Any]) -> dict[str, Any]:
    return dict(_leaves(tables, ""))


def nested(values: Mapping[str, Any]) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for name, value in values.items():
        *path, last = name.split(".")
        table = tables
        for key in path:
            table = table.setdefault(key, {})
        table[last] = value
    return tables


def unknown(name: str, known: Iterable[str]) -> Invalid:
    """The refusal of a name, with the one that was most likely meant."""
    names, typed = list(known), name[:200].lower()
    # "synonyms.within" lacks only some tables of "modules.synonyms.settings.within".
    nearest = [other for other in names if set(typed.split(".")) <= set(other.split("."))]
    nearest = nearest or get_close_matches(typed, names, 1, cutoff=0)
    return Invalid(name[:200], f"There is no such setting. The nearest is {nearest[0]}.")


def _leaves(tables: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in tables.items():
        if isinstance(value, Mapping) and prefix.count(".") < 4:  # no setting lies deeper
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _of_schema(name: str, schema: Mapping[str, Any], title: str = "") -> Field:
    kind: Kind = "int" if schema["type"] == "integer" else "float"
    return Field(
        name, title or schema["title"], kind, schema["default"], schema["minimum"], schema["maximum"]
    )
