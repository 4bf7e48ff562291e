"""The formats of an export; apart from the writers, so that the command line can list them cheaply."""

from enum import StrEnum


class Format(StrEnum):
    JSONL = "jsonl"
    JUDGMENTS = "judgments"
