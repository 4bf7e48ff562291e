"""Which rules a clause is open to: "did not like" and "could see" have other consequences than "liked"."""

from nlp_modules.english.data import words
from nlp_modules.english.grammar import is_quantified
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role

ABILITY = ("can", "could")
# Whoever has to enter a house has to go into it.
CARRYING_MODALS = (*ABILITY, "must", "have to", "will", "would")
UNCLEAR = frozenset({"unclear"})


def mood_of(clause: Clause) -> frozenset[str]:
    """The flags that a pattern must have, no more and no fewer, to fire on the clause."""
    if clause.monotone is Monotone.NONE or (clause.modal and (clause.perfect or clause.modal not in ABILITY)):
        return UNCLEAR
    flags = {"can"} if clause.modal else set()
    if clause.monotone is Monotone.DOWN:
        flags.add("not" if _is_plainly_denied(clause) else "no" if _has_no_object(clause) else "unclear")
    return frozenset(flags)


def carries_modal(clause: Clause) -> bool:
    """Whether the same event in other words may stand under the clause's modal, which no clause limits."""
    limited = any(phrase.role is Role.ADVERBIAL and phrase.kind is Kind.VERBATIM for phrase in clause.phrases)
    simple = not (clause.perfect or clause.passive or limited)
    return clause.modal in CARRYING_MODALS and clause.monotone is Monotone.UP and simple


def is_never(phrase: Phrase) -> bool:
    return phrase.head.lemma == "never"


def _is_plainly_denied(clause: Clause) -> bool:
    """By "not" or "never", with no word that needs the negation ("any") or plays with its scope ("all")."""
    if not (clause.negated or any(map(is_never, clause.phrases))):
        return False
    said = {word for phrase in clause.walk() for word in (phrase.determiner, *phrase.head.lemma.split())}
    return said.isdisjoint(words("negative_polarity") | {"much"}) and not any(
        phrase.nominal and is_quantified(phrase) for phrase in clause.phrases
    )


def _has_no_object(clause: Clause) -> bool:
    """As in "made no attempt" and "said nothing", but not "ate nothing but bread"."""
    thing = clause.find(Role.OBJECT)
    said = {
        word for phrase in clause.walk() for word in (phrase.marker, phrase.conjunction, phrase.head.lemma)
    }
    if thing is None or not said.isdisjoint(("but", "except", "than", "more", "else", "other", "further")):
        return False
    narrowed = thing.modifiers or any(not part.marker and "to" not in part.types for part in thing.tail)
    return not narrowed and (thing.determiner == "no" or thing.head.lemma == "nothing")
