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


def book(name: str) -> dict[str, Any]:
    """The rules of all the files in one folder, each named after its file: "trade.buy-thing"."""
    names = sorted(file.name.removesuffix(".toml") for file in files(__name__).joinpath(name).iterdir())
    return {f"{file}.{rule}": fields for file in names for rule, fields in table(f"{name}/{file}").items()}
