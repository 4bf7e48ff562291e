"""A list that is already in hand, shown a page at a time."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple, TypeVar

from starlette.datastructures import URL

T = TypeVar("T")
PAGE = 40


class Pages(NamedTuple):
    number: int
    last: int
    url: URL

    def link(self, number: int) -> str:
        return f"?{self.url.include_query_params(page=number).query}#results"


def paged(entries: Sequence[T], number: int, url: URL) -> tuple[Sequence[T], Pages]:
    last = max(1, ceil(len(entries) / PAGE))
    number = min(max(number, 1), last)
    return entries[(number - 1) * PAGE : number * PAGE], Pages(number, last, url)
