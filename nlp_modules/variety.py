"""Pick a few of many equally good choices: the same for one story, but others for the next."""

from collections.abc import Sequence
from typing import TypeVar
from zlib import crc32

from nlp_modules.story import Story

T = TypeVar("T")


def pick(options: Sequence[T], count: int, story: Story, salt: object = "") -> list[T]:
    """Another `salt` gives another choice within one story."""
    if len(options) <= count:
        return list(options)
    left, seed = list(options), crc32(str(salt).encode(errors="replace"), story.seed)
    return [left.pop(seed // (turn + 1) % len(left)) for turn in range(count)]
