"""Train, validation and test. A story's family alone decides, so a pair keeps its split as the data grows."""

import hashlib
from enum import StrEnum


class Split(StrEnum):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


# Changing this or the hash would move published test pairs into training data.
_TENTHS = (Split.TRAIN,) * 8 + (Split.VALIDATION, Split.TEST)


def split_of(family: str) -> Split:
    digest = hashlib.sha256(family.encode()).digest()
    return _TENTHS[int.from_bytes(digest[:8]) % len(_TENTHS)]
