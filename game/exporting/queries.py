"""Choices as a form or a script puts them in an address."""

from typing import Any

from pydantic import BaseModel, model_validator


class Chosen(BaseModel, extra="forbid", frozen=True):
    """A misspelt filter is refused, since it would filter nothing."""

    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too."""
        filled = {name: value for name, value in given.items() if value != ""}
        return filled | {
            name: [*filter(None, each)] for name, each in filled.items() if isinstance(each, list)
        }
