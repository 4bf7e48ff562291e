"""A module's settings are its dataclass fields. This describes them, so that a form can be made for any."""

from dataclasses import MISSING, field, fields
from enum import Enum
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")
Kind = Literal["bool", "int", "float", "str", "choice", "words"]

KINDS: dict[Any, Kind] = {
    bool: "bool",
    int: "int",
    float: "float",
    str: "str",
    tuple[str, ...]: "words",
    frozenset[str]: "words",
}


class Setting(NamedTuple):
    name: str
    kind: Kind
    default: Any
    """As a form or a file gives it: a list for words, and the value of a choice."""
    help: str
    least: float | None
    most: float | None
    choices: tuple[Any, ...]
    annotation: Any


def setting(default: T, help: str, *, least: float | None = None, most: float | None = None) -> T:
    """A dataclass field with a line of help and, for a number, its bounds."""
    return field(default=default, metadata={"help": help, "least": least, "most": most})


@cache
def settings_of(module: type) -> dict[str, Setting]:
    """The fields that an admin can set. One of any other type keeps its default."""
    hints, found = get_type_hints(module), {}
    for own in fields(module):
        choices = _choices(hint := hints[own.name])
        kind = "choice" if choices else KINDS.get(hint)
        default = own.default if own.default_factory is MISSING else own.default_factory()
        if kind and own.init and default is not MISSING:
            help, least, most = (own.metadata.get(key) for key in ("help", "least", "most"))
            found[own.name] = Setting(own.name, kind, plain(default), help or "", least, most, choices, hint)
    return found


def plain(value: Any) -> Any:
    """A setting's value as JSON and TOML hold it."""
    if isinstance(value, frozenset):
        return sorted(value)
    return list(value) if isinstance(value, tuple) else value.value if isinstance(value, Enum) else value


def _choices(hint: Any) -> tuple[Any, ...]:
    if isinstance(hint, type) and issubclass(hint, Enum):
        return tuple(member.value for member in hint)
    return get_args(hint) if get_origin(hint) is Literal else ()
