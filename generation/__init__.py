"""A story in, ranked hypotheses out.

from generation import Watson
for hypothesis in Watson.load().study("Tom came in his new coupe.").hypotheses:
    print(hypothesis.expected, hypothesis.text)
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from generation.watson import Watson

__all__ = ["Watson"]


def __getattr__(name: str) -> object:
    # Importing spaCy takes a second, which the web process and `--help` must not pay.
    if name == "Watson":
        from generation.watson import Watson

        return Watson
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
