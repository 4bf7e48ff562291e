"""How a verb is used, read alike from a story's clause and from a corpus's tree: frame and fillers."""

from typing import Any

from nlp_modules.english.data import words
from nlp_modules.lexicon import Lexicon
from nlp_modules.story import Clause, Kind, Phrase, Role
from nlp_modules.words.lexical_sets import Use

PERSON = "<person>"
NAME_FILLERS = {"PERSON": PERSON, "GPE": "<place>", "LOC": "<place>", "FAC": "<place>", "ORG": "<group>"}
COMPLEMENTS = ("that", "wh", "to", "ing", "small")
# WordNet's numbered sentence frames that allow each of ours.
WORDNET_FRAMES = {
    "alone": {1, 2, 3, 4, 12, 13, 22, 23, 27},
    "object": {8, 9, 10, 11, 15, 16, 17, 18, 19, 20, 21, 30, 31},
    "two objects": {14, 15},
    "adjective": {6, 7},
    "object adjective": {5, 14},
    "that": {26, 29, 34},
    "object that": {14, 26},
    "to": {28, 32, 35},
    "object to": {24, 25},
    "ing": {33},
    "object small": {5, 25},
}


def use_in_clause(clause: Clause) -> Use:
    subject, patient = clause.subject, clause.find(Role.OBJECT)
    after = [p for p in clause.phrases if p is not subject and not p.fronted]
    objects = sum(p.role in (Role.OBJECT, Role.RECIPIENT) for p in after) + clause.passive
    if clause.passive:
        agent = next((p for p in after if p.marker == "by"), None)
        after = [p for p in after if p is not agent]
        subject, patient = agent, patient or subject
    forms = (form for p in after if p.role is Role.CLAUSE for form in COMPLEMENTS if form in p.types)
    complement = next(forms, "adjective" if clause.find(Role.COMPLEMENT) else "")
    markers = (
        p.head.lemma if p.role is Role.PARTICLE else p.marker for p in after if p.role is not Role.CLAUSE
    )
    marker = next(filter(None, markers), "")
    return Use(clause.verb.lemma, _frame(objects, complement), marker, filler(subject), filler(patient))


def filler(phrase: Phrase | None) -> str:
    if phrase is None or not phrase.nominal:
        return ""
    if phrase.kind is not Kind.NOUN:
        return next((f"<{name}>" for name in ("person", "place", "group") if name in phrase.types), "")
    if phrase.fixed and phrase.modifiers and phrase.modifiers[-1].role is Role.COMPOUND:
        return f"{phrase.modifiers[-1].head.lemma} {phrase.head.lemma}"
    return phrase.head.lemma


def use_in_tree(verb: Any, lexicon: Lexicon) -> Use:
    """`verb` is a spaCy token."""
    parts = {child.dep_: child for child in reversed(list(verb.children))}
    subject, patient = parts.get("nsubj"), parts.get("dobj")
    passive = "auxpass" in parts or (verb.tag_ == "VBN" and "aux" not in parts and patient is None)
    if passive:
        subject = next(parts["agent"].rights, None) if "agent" in parts else None
        patient = patient or parts.get("nsubjpass") or (verb.head if verb.dep_ in ("acl", "amod") else None)
    complement = _complement(parts)
    objects = passive + ("dobj" in parts) + ("dative" in parts and parts["dative"].tag_ != "IN")
    objects = max(objects, "ccomp" in parts and complement in ("to", "small"))
    marker = next((c.lower_ for c in verb.rights if c.dep_ in ("prep", "prt")), "")
    fillers = (_token_filler(token, lexicon) for token in (subject, patient))
    return Use(verb.lemma_.lower(), _frame(objects, complement), marker, *fillers)


def _complement(parts: dict[str, Any]) -> str:
    inner = parts.get("xcomp") or parts.get("ccomp")
    if inner is None:
        return "adjective" if parts.keys() & {"acomp", "attr", "oprd"} else ""
    tags = {inner.tag_, *(child.tag_ for child in inner.children if child.dep_.startswith("aux"))}
    if "TO" in tags:
        return "to"
    if tags & {"VBD", "VBZ", "VBP", "MD"}:
        return "that"
    return "ing" if inner.dep_ == "xcomp" else "small"


def _frame(objects: int, complement: str) -> str:
    if complement == "small":
        return "object small"
    if complement:
        return "object " * bool(objects) + complement.replace("wh", "that")
    return ("alone", "object", "two objects")[min(objects, 2)]


def _token_filler(token: Any, lexicon: Lexicon) -> str:
    if token is None:
        return ""
    if token.lower_ in words("human_pronouns"):
        return PERSON
    if token.tag_.startswith("NNP"):
        return NAME_FILLERS.get(token.ent_type_, "")
    noun = token.lemma_.lower()
    if not (token.tag_.startswith("NN") and lexicon.senses(noun, "n")):
        return ""
    compounds = (f"{left.lower_} {noun}" for left in token.lefts if left.dep_ == "compound")
    return str(next((compound for compound in compounds if lexicon.senses(compound, "n")), noun))
