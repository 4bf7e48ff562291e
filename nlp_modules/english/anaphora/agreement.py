"""How readily a noun is taken up by each pronoun: a widow by "she", a fox by "he", "she" or "it"."""

from functools import lru_cache
from typing import NamedTuple

from nlp_modules.english.anaphora.lists import listed
from nlp_modules.english.data import words
from nlp_modules.english.lexicon import types_of
from nlp_modules.english.tokens import Token
from nlp_modules.lexicon import CACHED_WORDS, Lexicon

CONCRETE = frozenset(
    {"thing", "food", "drink", "substance", "plant", "text", "art", "money", "vehicle", "barrier"}
)
QUALITIES = ("noun.attribute", "noun.feeling", "noun.state", "noun.quantity")
AGENTS = ("nsubj", "poss", "dative")


class Fit(NamedTuple):
    """From 0, never, to 1, as a matter of course."""

    he: float = 0.0
    she: float = 0.0
    it: float = 0.0
    they: float = 0.0
    animate: bool = True


MAN, WOMAN, PERSON = Fit(he=1), Fit(she=1), Fit(he=0.6, she=0.35, they=0.01)
PEOPLE = Fit(they=1)


def fit_of(noun: Token, lexicon: Lexicon) -> Fit:
    if noun.lower in listed("indefinite_people"):
        return Fit(they=0.5) if noun.lower.startswith(("every", "no")) else Fit(he=0.25, she=0.1, they=0.8)
    # "A pair of oxen", "one of the girls".
    if whole := quantified(noun):
        animate = fit_of(whole, lexicon).animate
        if noun.lower != "one":
            return Fit(they=1, animate=animate)
        return _common(whole, types_of(whole, lexicon), lexicon)
    types = types_of(noun, lexicon)
    if _is_plural(noun, types):
        if "money" in types:  # "ten pounds" is one sum
            return Fit(it=0.6, they=0.3, animate=False)
        if "time" in types or "measure" in types:
            return Fit(they=0.03, animate=False)
        if noun.tag == "NNPS" or not noun.is_noun or _common(noun, types, lexicon).animate:
            return PEOPLE
        return Fit(they=0.8 if types & CONCRETE else 0.35, animate=False)
    return _name(noun, types, lexicon) if noun.tag.startswith("NNP") else _common(noun, types, lexicon)


def quantified(noun: Token) -> Token | None:
    """The plural that a word of quantity counts."""
    if noun.lower in listed("quantities") or noun.tag == "CD":
        for preposition in noun.all("prep"):
            if (
                preposition.lower == "of"
                and (whole := preposition.child("pobj"))
                and (whole.tag in ("NNS", "NNPS") or whole.lower in listed("plurals"))
            ):
                return whole
    return None


def _is_plural(noun: Token, types: frozenset[str]) -> bool:
    if noun.tag == "NNPS":  # "Mr. Dobbs" is one man
        return bool(noun.child("det", "nummod", "poss")) or not types
    return noun.tag == "NNS" or noun.lower in listed("plurals")


def _name(noun: Token, types: frozenset[str], lexicon: Lexicon) -> Fit:
    if (
        ("time" in types or noun.lower in words("months"))
        and noun.dep not in AGENTS
        and "person" not in types
    ):
        return Fit(animate=False)
    if noun.lower in listed("women") or noun.lower in listed("men"):
        return WOMAN if noun.lower in listed("women") else MAN
    # "Nell Sparrow" may be tagged as a firm, and "the late Tom Lee" has an article.
    first = noun.child("compound")
    if (
        first
        and not types & {"male", "female", "place"}
        and (noun.entity == "PERSON" or not noun.child("det"))
    ):
        types = frozenset({gender}) if (gender := lexicon.first_name(first.lower)) else types
    if types & {"male", "female"}:
        # A title settles the gender, while a first name only makes it likely.
        opener = (first or noun).lower.rstrip(".")
        sure = any(opener in words(f"{g}_{kind}") for g in ("male", "female") for kind in ("titles", "nouns"))
        doubt = 0 if sure else 0.03
        return Fit(he=1, she=doubt / 2) if "male" in types else Fit(he=doubt, she=1)
    if "person" in types:
        return Fit(he=0.8, she=0.5, it=0.01)
    # "The Marsh Frog" and "the Bramble" are common nouns with capitals.
    common = (noun.child("det") or noun.text.islower()) and lexicon.senses(noun.lower, "n")
    if common and ("group" not in types or "animal" in lexicon.types(noun.lower)):
        return _common(noun, lexicon.types(noun.lower), lexicon)
    # The tagger takes many an unusual name for a firm or a town.
    known = noun.child("det") or ("place" in types and lexicon.named(noun.lower))
    human = 0.005 if known or noun.text.isupper() else 0.5 if noun.dep in AGENTS else 0.05 if types else 0.15
    if "group" in types:
        return Fit(human, human * 0.7, it=0.6, they=0.25)
    return Fit(human, human * 0.7, it=0.4, they=0.02, animate=not known)


def _common(noun: Token, types: frozenset[str], lexicon: Lexicon) -> Fit:
    lemma = noun.lemma if "-" not in noun.lemma or types else noun.lemma.rpartition("-")[2]
    if types & {"male", "female"}:
        return MAN if "male" in types else WOMAN
    fit = _lexical(lemma, lexicon)
    if "person" in types and not fit.animate:
        return PERSON
    if lemma in listed("unmarked_plurals") and not any(word.lower in ("a", "one") for word in noun.children):
        return fit._replace(they=0.5)
    # A fable gives its characters capitals, and anything that speaks is someone.
    verb = noun.head if noun.dep == "nsubj" and not types & {"text", "thing"} else None
    speaks = verb and verb.lemma in words("speech_verbs") and any(child.quoted for child in verb.children)
    if not fit.animate and ((noun.text.istitle() and noun.dep == "nsubj") or speaks):
        return fit._replace(he=max(fit.he, 0.25), she=max(fit.she, 0.2))
    if fit.animate and fit.it and noun.text.istitle():
        return fit._replace(he=0.8, she=0.5, it=0.5)
    # "The guard" who does something is a person, whatever else the word can mean.
    if not fit.animate and fit.he > 0.02 and noun.dep in AGENTS:
        return fit._replace(he=min(0.6, fit.he * 3), she=min(0.35, fit.she * 3))
    return fit


@lru_cache(CACHED_WORDS)
def _lexical(lemma: str, lexicon: Lexicon) -> Fit:
    types, senses = lexicon.types(lemma), lexicon.senses(lemma, "n")
    if lemma in listed("neuter_people"):
        return (
            Fit(he=0.5, she=0.4, it=0.5) if "person" in types else Fit(he=0.1, she=0.1, it=1, animate=False)
        )
    if lemma in listed("collectives"):
        return Fit(it=0.3, they=0.5)
    if lemma in listed("women") or lemma in listed("men"):
        return WOMAN if lemma in listed("women") else MAN
    beast = lexicon.share_under(lemma, lexicon.type_roots["animal"])
    if beast > 0.3 and lemma not in listed("people"):
        return Fit(he=0.45, she=0.3, it=1)
    if "person" in types:
        opening = set(senses[0][0].gloss.split()[:3])
        if opening & listed("female_glosses") or lemma.endswith(("woman", "maid", "tress")):
            return Fit(he=0.02, she=1)
        return Fit(he=1, she=0.05) if opening & listed("male_glosses") or lemma.endswith("man") else PERSON
    if lemma in listed("people") or lemma.endswith("man"):
        return Fit(he=0.4, she=0.25, it=0.3)
    if not senses:  # a slip of the pen, or a new word
        return Fit(he=0.15, she=0.1, it=0.6, animate=False)
    alive = 0.5 * beast + 0.6 * lexicon.share_under(lemma, lexicon.type_roots["person"]) ** 2
    if lemma in listed("idle_nouns") or lexicon.share_under(lemma, ["color.n.01"]) > 0.5 or "time" in types:
        return Fit(it=0.03, animate=False)
    if "group" in types:
        return Fit(it=0.5, they=0.15)
    domain = senses[0][0].domain
    neuter = (
        1
        if types & CONCRETE
        else 0.15
        if domain in QUALITIES
        else 0.6
        if types or domain == "noun.artifact"
        else 0.35
    )
    return Fit(alive, alive * 0.7, neuter, animate=False)
