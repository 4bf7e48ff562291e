"""Rules from VerbNet's semantics: "not alive(result, Patient)" says that whoever is slain is dead."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, parse

from nlp_modules.english.data import table
from nlp_modules.english.derive.verbs import Derived, Verbs, conclusions, is_excepted

VARIABLES = "XYZ"
Roles = Mapping[str, Element]


def rules(folder: Path, verbs: Verbs) -> Iterator[Derived]:
    for path in sorted(folder.glob("*.xml")):
        root = parse(path).getroot()
        name = root.attrib["ID"].split("-")[0]
        for member, frames, roles in _members(root, [], {}):
            verb = member.attrib["name"]
            synsets = filter(None, map(verbs.by_key, member.attrib["wn"].split()))
            senses = [verbs.name(synset) for synset in synsets if verbs.is_wanted(verb, synset)]
            for sense, frame in product(senses, frames):
                for meaning in _meanings(name, verb, frame):
                    if reading := _read(frame, roles, meaning):
                        yield Derived(f"verbnet-{name}", verb, sense, *reading)


def _members(
    node: Element, frames: list[Element], roles: Roles
) -> Iterator[tuple[Element, list[Element], Roles]]:
    """A subclass inherits frames and roles."""
    frames = [*frames, *node.findall("FRAMES/FRAME")]
    roles = {**roles, **{role.attrib["type"]: role for role in node.findall("THEMROLES/THEMROLE")}}
    for member in node.findall("MEMBERS/MEMBER"):
        yield member, frames, roles
    for subclass in node.findall("SUBCLASSES/VNSUBCLASS"):
        yield from _members(subclass, frames, roles)


def _meanings(name: str, verb: str, frame: Element) -> Iterator[Mapping[str, Any]]:
    for meaning in table("derivations")["verbnet"]:
        trusted = name in meaning["classes"].split() and not is_excepted(verb, meaning)
        if trusted and meaning["predicate"] in map(_signature, frame.iter("PRED")):
            yield meaning


def _signature(predicate: Element) -> str:
    """ "!alive(result, Patient)", without the arguments that the frame leaves unsaid."""
    values = (argument.attrib["value"] for argument in predicate.iter("ARG"))
    said = [re.sub(r"\(E\d?\)", "", value) for value in values if value[0] != "?" and value.lower() != "prep"]
    return f"{predicate.get('bool', '')}{predicate.attrib['value']}({', '.join(said)})"


def _read(
    frame: Element, roles: Roles, meaning: Mapping[str, Any]
) -> tuple[str, dict[str, list[str]]] | None:
    """The pattern and conclusions, if the frame is plain and has the roles that the meaning speaks of."""
    parts = frame.findall("SYNTAX/*")
    shape = " ".join(part.tag for part in parts)
    if not re.fullmatch(r"NP VERB( NP)?( PREP NP)?", shape) or frame.find("SYNTAX//SYNRESTR") is not None:
        return None
    names = [part.attrib["value"] for part in parts if part.tag == "NP"]
    used = set(re.findall(r"\{([A-Z][\w-]+)\}", str(meaning)))
    if not set(names[1:]) <= used <= set(names) or not _has_markers(frame, meaning):
        return None
    variables = dict(zip(names, VARIABLES, strict=False))
    slots = [f"{variables[name]}:{_types(name, roles, meaning)}" for name in names]
    if "PREP" in shape:
        slots.insert(-1, meaning["markers"])
    pattern = " ".join([slots[0], "{verb}", *slots[1:], "."])
    return pattern, conclusions(meaning, **variables)


def _has_markers(frame: Element, meaning: Mapping[str, Any]) -> bool:
    """The roles of "spray paint on the wall" come in another order in "spray the wall with paint"."""
    preposition = frame.find("SYNTAX/PREP")
    if preposition is None or "markers" not in meaning:
        return preposition is None and "markers" not in meaning
    named = re.findall(r"\w+", preposition.get("value", ""))
    return not named or not set(named).isdisjoint(meaning["markers"].split("|"))


def _types(role: str, roles: Roles, meaning: Mapping[str, Any]) -> str:
    """The meaning's own types for a role, or else those of VerbNet's selectional restrictions."""
    known = table("derivations")["restrictions"]
    restrictions = roles[role].iter("SELRESTR") if role in roles else ()
    mapped = (known.get(one.attrib["type"], "") for one in restrictions if one.attrib["Value"] == "+")
    types = dict.fromkeys(name for names in mapped for name in names.split())
    return str(meaning.get("types", {}).get(role) or "|".join(types or known["concrete"].split()))
