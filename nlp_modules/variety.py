"""Pick a few of many equally good choices: the same for one story, but others for the next."""

from collections.abc import Sequence
from typing import TypeVar
from zlib import crc32

from nlp_modules.module import Context

T = TypeVar("T")


def some(choices: Sequence[T], count: int, context: Context) -> list[T]:
    if len(choices) <= count:
        return list(choices)
    start, stride = crc32(context.story.text[:200].encode(errors="replace")), len(choices) // count
    return [choices[(start + n * stride) % len(choices)] for n in range(count)]
