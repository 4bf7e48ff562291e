"""Gather the rules of all three sources into one file of the usual notation."""

import json
from pathlib import Path

from nlp_modules.english.derive import framenet, verbnet, wordnet
from nlp_modules.english.derive.verbs import Derived, Verbs

TARGET = Path(__file__).parents[1] / "data" / "frames" / "derived.toml"
# Below that of the common-sense rules, so that selection prefers those.
CONFIDENCE = 0.84
HEADER = """\
# Written by `python -m nlp_modules.english.derive`: change ../derivations.toml, not this file.
# Derived from VerbNet 3 (University of Colorado), WordNet 3.0 (Princeton University) and FrameNet 1.7
# (International Computer Science Institute). Each rule is named after its source.
"""


def derive(nltk_data: Path) -> str:
    corpora = nltk_data / "corpora"
    verbs = Verbs(corpora / "wordnet")
    found = (
        *verbnet.rules(corpora / "verbnet3", verbs),
        *wordnet.rules(verbs),
        *framenet.rules(corpora / "framenet_v17", verbs),
    )
    merged: dict[tuple[str, str, str], list[Derived]] = {}
    for rule in found:
        merged.setdefault((rule.source, rule.pattern, json.dumps(rule.conclusions)), []).append(rule)
    sources = [source for source, _, _ in merged]
    tables = (
        _table(f"{source}-{sources[:place].count(source) + 1}".removesuffix("-1"), same)
        for place, (source, same) in enumerate(zip(sources, merged.values(), strict=True))
    )
    return "\n".join([HEADER, *tables])


def _table(name: str, same: list[Derived]) -> str:
    """One rule for all the verbs that share a source, a pattern and conclusions."""
    fields = {
        "when": same[0].pattern.format(verb="|".join(sorted({rule.verb for rule in same}))),
        "senses": sorted({rule.sense for rule in same}),
        "confidence": CONFIDENCE,
        **same[0].conclusions,
    }
    return f"[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items())
