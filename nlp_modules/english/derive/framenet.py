"""Rules from FrameNet's relations: Killing is the causative of Death, so whoever is slain dies.

FrameNet has no word for a frame and no WordNet senses. The table gives the first, and a verb is taken in its
commonest sense if FrameNet has it in no other frame.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import parse

from nlp_modules.english.data import table
from nlp_modules.english.derive.verbs import Derived, Verbs, conclusions, is_excepted


def rules(folder: Path, verbs: Verbs) -> Iterator[Derived]:
    related = _relations(folder)
    members = _unambiguous_verbs(folder)
    for meaning in table("derivations")["framenet"]:
        frame, relation, other = meaning["relation"].split()
        if (relation, frozenset({frame, other})) not in related:
            raise ValueError(f"FrameNet has no relation {meaning['relation']!r}.")
        source = f"framenet-{frame}-{relation}-{other}"
        for verb in members[frame]:
            for synset in verbs.senses(verb)[:1]:
                if verbs.is_wanted(verb, synset) and not is_excepted(verb, meaning):
                    yield Derived(source, verb, verbs.name(synset), meaning["when"], conclusions(meaning))


def _relations(folder: Path) -> set[tuple[str, frozenset[str]]]:
    return {
        (kind.attrib["name"], frozenset({pair.attrib["superFrameName"], pair.attrib["subFrameName"]}))
        for kind in parse(folder / "frRelation.xml").getroot()
        for pair in kind
    }


def _unambiguous_verbs(folder: Path) -> dict[str, list[str]]:
    frames = defaultdict(set)
    for unit in parse(folder / "luIndex.xml").getroot().iterfind("{*}lu"):
        if unit.attrib["name"].endswith(".v"):
            frames[unit.attrib["name"].removesuffix(".v")].add(unit.attrib["frameName"])
    members = defaultdict(list)
    for verb, own in sorted(frames.items()):
        if len(own) == 1:
            members[own.pop()].append(verb)
    return members
