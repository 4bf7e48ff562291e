"""A version of the settings: the game's `Rules` and Watson's `Tuning`, where not the defaults."""

import logging
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from game.tuning.rules import Rules
from game.tuning.tables import versions

if TYPE_CHECKING:
    from generation.tuning import OwnRule, Tuning

FIRST = 1
GAME = "game"
"""The table that holds the `Rules`. All else is the `Tuning`."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Version:
    number: int
    changes: Mapping[str, Any]

    @cached_property
    def rules(self) -> Rules:
        known = {name: value for name, value in self.changes.get(GAME, {}).items() if hasattr(Rules, name)}
        return replace(Rules(**known), version=self.number)

    @cached_property
    def tuning(self) -> "Tuning":
        """What this release cannot read is left at its default: a stored version must never stop the game."""
        from generation.tuning import Tuning, TuningError  # most commands never need the modules

        data = {name: deepcopy(value) for name, value in self.changes.items() if name != GAME}
        while True:
            try:
                return Tuning(**data)
            except TuningError as error:
                log.warning("Version %d of the settings is used without %s", self.number, error)
                _drop(data, error.field.split("."))

    @cached_property
    def blocked(self) -> frozenset[str]:
        """Rules and senses."""
        return frozenset((*self.tuning.blocked_rules, *self.tuning.blocked_senses))

    @cached_property
    def own_rules(self) -> Mapping[tuple[str, str], "OwnRule"]:
        return {(rule.module, rule.name): rule for rule in self.tuning.own_rules}


@dataclass(frozen=True)
class InForce:
    live: Version
    rival: Version | None = None
    """The version on trial, which takes half of the new stories."""

    @property
    def newest(self) -> int:
        """A change names this number, to show that its author has seen all that came before."""
        return (self.rival or self.live).number

    def over(self, number: int) -> Version:
        """The version that decides on a pair which version `number` made."""
        return self.rival if self.rival and self.rival.number == number else self.live


DEFAULTS = Version(FIRST, {})


def stored(connection: Connection, number: int) -> Version | None:
    if number == FIRST:
        return DEFAULTS
    row = connection.execute(versions.select().where(versions.c.id == number)).first()
    return Version(number, row.changes) if row else None


def in_force(connection: Connection, known: InForce) -> InForce:
    """Every transaction asks, so while nothing has changed this is one look at an index, in plain SQL."""
    newest = connection.exec_driver_sql("SELECT max(id) FROM versions").scalar() or FIRST
    if newest == known.newest:
        return known
    row = connection.execute(versions.select().where(versions.c.id == newest)).first()
    if row is None:
        return InForce(DEFAULTS)
    version = Version(newest, row.changes)
    return InForce(stored(connection, row.parent) or DEFAULTS, version) if row.trial else InForce(version)


def _drop(data: dict[str, Any], path: list[str]) -> None:
    """Remove the value at a path, or the whole entry of a list that the path leads into."""
    key, *rest = path
    value = data[key]
    if rest and isinstance(value, list):
        del value[int(rest[0])]
    elif rest and isinstance(value, dict) and rest[0] in value:
        _drop(value, rest)
    else:
        del data[key]
