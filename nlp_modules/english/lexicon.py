"""The English lexicon, and the semantic types of a parsed word."""

from pathlib import Path

from nlp_modules.english.data import table, words
from nlp_modules.english.tokens import Token
from nlp_modules.lexicon import Lexicon

LEXICAL_SETS = Path(__file__).with_name("data") / "lexical_sets.tsv"
PERSON = frozenset({"person"})
ENTITY_TYPES = {
    "PERSON": PERSON,
    "GPE": frozenset({"place"}),
    "LOC": frozenset({"place"}),
    "FAC": frozenset({"place"}),
    "ORG": frozenset({"group"}),
    "DATE": frozenset({"time"}),
    "TIME": frozenset({"time"}),
    "WORK_OF_ART": frozenset({"art"}),
}
GENDERS = {
    "he": "male",
    "him": "male",
    "his": "male",
    "himself": "male",
    "she": "female",
    "her": "female",
    "herself": "female",
}


def load_lexicon(folder: Path) -> Lexicon:
    return Lexicon(folder, types=table("types"), usual=table("senses"))


def noun_types(lemma: str, lexicon: Lexicon) -> frozenset[str]:
    for gender in ("male", "female"):
        if lemma in words(f"{gender}_nouns"):
            return PERSON | {gender}
    return lexicon.types(lemma)


def types_of(token: Token, lexicon: Lexicon) -> frozenset[str]:
    """The types of types.toml, and "male" or "female" where the word shows it."""
    if token.lower in GENDERS:
        return PERSON | {GENDERS[token.lower]}
    if token.lower in words("human_pronouns") or token.lower in ("my", "our", "your"):
        return PERSON
    if token.tag.startswith("NNP"):
        return _name_types(token, lexicon)
    if not token.is_noun:
        return ENTITY_TYPES[token.entity] if token.entity in ("DATE", "TIME") else frozenset()
    for modifier in token.all("compound", "amod"):
        if modifier.i == token.i - 1 and lexicon.senses(compound := f"{modifier.lower} {token.lemma}", "n"):
            return lexicon.types(compound) | (noun_types(token.lemma, lexicon) & {"male", "female"})
    return noun_types(token.lemma, lexicon)


def _name_types(token: Token, lexicon: Lexicon) -> frozenset[str]:
    parts = [part.lower.rstrip(".") for part in (*token.all("compound"), token)]
    if token.lower in words("weekdays") or token.entity == "DATE":
        return ENTITY_TYPES["DATE"]
    if token.entity not in ("GPE", "LOC", "FAC") or (len(parts) == 1 and token.dep.startswith("nsubj")):
        for gender in ("male", "female"):
            if parts[0] in words(f"{gender}_titles") or parts[0] in words(f"{gender}_nouns"):
                return PERSON | {gender}
        known_place = token.entity == "GPE" and lexicon.named(token.lower)
        if not token.child("det") and not known_place and (token.entity != "ORG" or len(parts) == 1):
            for part in parts[: max(1, len(parts) - 1)]:
                if (named := lexicon.first_name(part)) is not None:
                    return PERSON | {named} - {""}
        if parts[0] in words("titles"):
            return PERSON
    if token.entity or token.child("det"):
        return ENTITY_TYPES.get(token.entity, frozenset())
    return PERSON if token.dep in ("nsubj", "poss", "dative") else frozenset()


def mostly_adjective(word: str, lexicon: Lexicon) -> bool:
    return lexicon.uses(word, "a") > 3 * lexicon.uses(word, "n") + 2
