"""Which words head a clause, and how each clause hangs on the one above it."""

from nlp_modules.english.data import words
from nlp_modules.english.status import is_infinitive, is_run_on, subordinator
from nlp_modules.english.tokens import Token, is_finite, subject_of

CLAUSAL = frozenset({"ROOT", "conj", "advcl", "ccomp", "xcomp", "relcl", "acl", "pcomp", "parataxis"})


def heads_clause(token: Token) -> bool:
    if not token.is_verb or token.dep not in CLAUSAL:
        return False
    # "Happy and contented" joins two adjectives.
    joined_to = token.head if token.dep == "conj" and not subject_of(token) else None
    return joined_to is None or (joined_to.dep in CLAUSAL and joined_to.is_verb)


def link_of(verb: Token) -> str:
    head = verb.head
    if head is None or verb.dep == "parataxis":
        return subordinator(verb)
    if verb.dep == "conj":
        conjunction = head.child("cc")
        return conjunction.lower if conjunction else "and"
    if verb.dep == "pcomp":
        return "instead of" if head.lower == "of" and head.child("advmod") else head.lower
    if verb.dep == "advcl":
        if is_infinitive(verb):
            return "purpose"
        return subordinator(verb) or ("run-on" if is_finite(verb) else "participle")
    if verb.dep == "relcl" or (verb.dep == "acl" and not verb.child("mark")):
        return "relative" if is_finite(verb) else "complement" if is_infinitive(verb) else "participle"
    return "run-on" if is_run_on(verb) else "complement"


def form_of(verb: Token) -> str:
    """The type by which rules know an embedded clause."""
    if verb.dep == "advcl":
        return "purpose" if is_infinitive(verb) else "subordinate"
    if verb.subtree()[0].lower in words("question_words"):
        return "wh"
    if is_finite(verb):
        return "that"
    if subject_of(verb):
        return "small"
    return "to" if is_infinitive(verb) else "ing" if verb.tag == "VBG" else "bare"
