"""Name the rule and the senses behind a step, fresh or stored: what admins count, block and retire.

A name is worked out from the step's module, rule and relation alone, so old steps get the same names as new.
"""

import re
from functools import lru_cache
from typing import NamedTuple, cast

from nlp_modules.lexicon import Pos
from nlp_modules.meanings import Sought

SENSE = re.compile(r"[^\s:]+\.[nvasr]\.\d\d")
# Where WordNet lacks the word, a swap names only its part of speech.
SWAP = re.compile(r"[^:]+\.[nvasr](?:\.\d\d)?: (.+ > .+)")
REPLACED = re.compile(r"([^\s:]+\.([nvasr])\.\d\d): (.+) > .+")
# These modules use one wording for a true, a false and an open step, which fail in different ways.
MANY_WAYS = frozenset({"detail", "knowledge", "place", "time"})
WAYS = {"forward": "true", "alternation": "false", "independent": "open", "reverse": "added"}


class Origin(NamedTuple):
    rule: str
    """The module and its most exact rule: "synonyms/sofa > couch", or one conclusion of a verb frame."""
    group: str
    """What the rule is part of ("verb_frames/trade.buy-thing", "siblings/colour"), or the rule itself."""
    senses: tuple[str, ...]
    """WordNet's names, such as "sofa.n.01"."""


@lru_cache(20_000)
def origin(module: str, rule: str, relation: str) -> Origin:
    """For a stored step: `origin(step["module"], step["rule"], step["relation"])`."""
    senses = tuple(SENSE.findall(rule))
    if swap := SWAP.fullmatch(rule):
        rule = swap[1]
    way = f" ({WAYS[relation]})" if module in MANY_WAYS and relation in WAYS else ""
    return Origin(tidy_name(f"{module}/{rule}{way}"), tidy_name(f"{module}/{rule.partition(':')[0]}"), senses)


def replaced(rule: str, clause: int | None = None) -> Sought | None:
    """The word that a step replaced by way of a sense, if it did."""
    if not (swap := REPLACED.fullmatch(rule)):
        return None
    return Sought(swap[3], cast(Pos, swap[2].replace("s", "a")), swap[1], clause)


def tidy_name(name: str) -> str:
    return " ".join(name.split())
