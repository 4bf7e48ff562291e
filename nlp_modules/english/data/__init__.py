"""Rules and word lists, as TOML files."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def split(entries: str) -> list[str]:
    """The entries of a list that is written as one string, with "_" inside an entry of several words."""
    return [entry.replace("_", " ") for entry in entries.split()]


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(split(table("words")[name]))
