"""Public crowd data, which is kept outside the repository."""

import pytest

from benchmarks.crowds import DATA, published


def shared_path(name):
    if not (path := DATA / f"{name}.jsonl").exists():
        pytest.skip(f"needs {path.name} in ../shared/data")
    return path


def shared_votes(name):
    shared_path(name)
    return published(name)
