"""Roles. Each may do all that the ones before it may."""

from enum import StrEnum


class Role(StrEnum):
    PLAYER = "player"
    RESEARCHER = "researcher"
    ADMIN = "admin"

    def admits(self, role: str) -> bool:
        roles = list(Role)
        return roles.index(Role(role)) >= roles.index(self)
