"""Read tense, aspect, voice, polarity and modal from a verb and its auxiliaries."""

from nlp_modules.english.data import words
from nlp_modules.english.tokens import Token, is_finite, subject_of
from nlp_modules.lexicon import Lexicon
from nlp_modules.story import Clause, Tense, Word

PAST_MODALS = ("could", "would", "might")


def verb_group(verb: Token, link: str, parent: Clause | None, lexicon: Lexicon) -> Clause:
    """A clause that has its verb but no phrases yet."""
    auxiliaries = [word for word in verb.all("aux", "auxpass") if word.tag != "TO"]
    clause = Clause(Word(verb.lower, verb.lemma, verb.start), (), negated=_is_negated(verb))
    if (
        parent
        and verb.dep == "conj"
        and not auxiliaries
        and not subject_of(verb)
        and _shares_auxiliary(verb, parent)
    ):
        return clause._replace(
            tense=parent.tense,
            perfect=parent.perfect,
            progressive=parent.progressive,
            passive=parent.passive,
            modal=parent.modal,
            negated=clause.negated or parent.negated,
        )
    if (
        parent
        and parent.verb.lemma in ("have", "get")
        and verb.dep == "ccomp"
        and verb.lower.endswith("ed")
        and not auxiliaries
    ):
        return clause._replace(tense=parent.tense, passive=True)  # "had her hair washed"
    if not is_finite(verb) and (verb.head or verb.tag == "VBG") and (verb.dep != "conj" or verb.tag == "VBG"):
        ongoing = (
            verb.tag == "VBG" and link in ("", "and", "participle", "while", "complement") and not auxiliaries
        )
        return clause._replace(
            tense=parent.tense if parent else Tense.PRESENT,
            progressive=ongoing and verb.lemma not in words("stative_verbs"),
            perfect=any(word.lemma == "have" for word in auxiliaries),
            passive=verb.tag == "VBN" and (not auxiliaries or bool(verb.child("auxpass"))),
        )
    return _finite(clause, verb, auxiliaries, parent, lexicon)


def shown_number(verb: Token) -> bool | None:
    """True if the finite verb is plural, False if it is singular, None if its form does not tell."""
    finite = verb.child("aux", "auxpass") or verb
    if finite.lower == "were" or (finite.tag == "VBP" and finite.lower not in ("am", "'m")):
        return True
    return False if finite.lower == "was" or finite.tag == "VBZ" else None


def _is_negated(verb: Token) -> bool:
    return any(child.lemma == "not" and not child.child("advmod") for child in verb.all("neg", "advmod"))


def _shares_auxiliary(verb: Token, parent: Clause) -> bool:
    """In "was caught and tried" the auxiliary covers both verbs; in "was caught and ran" it does not."""
    if parent.passive or (parent.perfect and not parent.progressive):
        return verb.tag == "VBN" and not (parent.passive and verb.child("dobj", "xcomp", "ccomp"))
    return verb.tag == "VBG" if parent.progressive else verb.tag == "VB"


def _finite(
    clause: Clause, verb: Token, auxiliaries: list[Token], parent: Clause | None, lexicon: Lexicon
) -> Clause:
    first = auxiliaries[0] if auxiliaries else verb
    lemmas = [word.lemma for word in auxiliaries]
    if first.lower in ("'d", "'s") and verb.tag == "VBN" and first.dep == "aux" and "have" not in lemmas:
        lemmas[0] = "have"
    modal = (
        lemmas[0]
        if lemmas and (lemmas[0] == "have to" or (first.tag == "MD" and lemmas[0] != "have"))
        else ""
    )
    if "have to" in lemmas and lemmas[0] == "do":
        modal = "have to"
    past = first.tag in ("VBD", "VBN") or first.lemma in PAST_MODALS
    if (
        first is verb
        and verb.tag in ("VB", "VBP")
        and verb.lower in lexicon.forms(verb.lemma, "v").get("VBD", ())
    ):
        past = parent is None or parent.tense is Tense.PAST  # "put", "hit" and "cut" do not show their tense
    clause = clause._replace(
        tense=Tense.PAST if past else Tense.PRESENT,
        modal=modal,
        perfect="have" in lemmas,
        progressive=(verb.tag == "VBG" and "be" in lemmas)
        or any(word.lower in ("being", "getting") for word in auxiliaries),
        passive=verb.tag in ("VBN", "VBD") and bool(lemmas) and lemmas[-1] in ("be", "get"),
    )
    if (
        clause.passive
        and lemmas[-1] == "get"
        and not verb.child("agent")
        and verb.lower in words("states_reached")
    ):
        getting = auxiliaries[-1]
        return clause._replace(verb=Word(getting.lower, "get", getting.start), passive=False)
    return clause
