"""The phrases that hang on a verb, each with its role and its place in the clause."""

from nlp_modules.english.data import words
from nlp_modules.english.links import form_of
from nlp_modules.english.phrases import Phrases
from nlp_modules.english.status import is_run_on
from nlp_modules.english.tokens import SUBJECTS, Token, spell, subject_of
from nlp_modules.story import Kind, Phrase, Role, Word

ROLES = {
    **dict.fromkeys(SUBJECTS, Role.SUBJECT),
    **dict.fromkeys(("acomp", "attr", "oprd"), Role.COMPLEMENT),
    **dict.fromkeys(("prep", "agent"), Role.OBLIQUE),
    **dict.fromkeys(("advmod", "npadvmod", "neg", "advcl"), Role.ADVERBIAL),
    **dict.fromkeys(("ccomp", "xcomp"), Role.CLAUSE),
    "dobj": Role.OBJECT,
    "dative": Role.RECIPIENT,
    "prt": Role.PARTICLE,
}
SPEECH = Phrase(Role.CLAUSE, Kind.VERBATIM, Word.new('"…"'), types=frozenset({"that"}))


def phrases_of(verb: Token, link: str, phrases: Phrases) -> list[Phrase]:
    # The parser makes little sense of direct speech, and Watson never repeats it as his own.
    reports = verb.lemma in words("speech_verbs") and not verb.quoted and _quotes(verb)
    children = (
        child for child in verb.children if not (reports and child.quoted) and _counts(child, verb, link)
    )
    return [_place(_build(child, phrases), child, verb) for child in children] + [SPEECH] * reports


def _quotes(verb: Token) -> bool:
    beside = [verb.head] if verb.head and verb.dep != "conj" else []
    return any(token.quoted and token.dep != "dobj" for token in (*verb.children, *beside))


def _counts(child: Token, verb: Token, link: str) -> bool:
    if child.dep not in ROLES or child.lemma == "not" or is_run_on(child):
        return False
    if child.tag == "WRB":
        return link == "complement"
    if ROLES[child.dep] not in (Role.ADVERBIAL, Role.OBLIQUE) or child.is_verb:
        return True
    if child.lower == "later" and any(time.i == child.i - 1 for time in verb.all("npadvmod")):
        return True  # "a month later"
    # What only ties the sentence to its neighbours means nothing without them.
    said = spell([token for token in child.subtree() if token.is_word]).lower()
    if said in words("connectives") or (child.lower in words("connectives") and not child.child("npadvmod")):
        return False
    return not (child.i < verb.i and said in words("openers"))


def _build(child: Token, phrases: Phrases) -> Phrase:
    if child.dep in ("ccomp", "xcomp", "advcl"):
        return phrases.verbatim(child, ROLES[child.dep], frozenset({form_of(child)}))
    return phrases.build(
        child, Role.OBLIQUE if child.dep == "dative" and child.child("pobj") else ROLES[child.dep]
    )


def _place(phrase: Phrase, child: Token, verb: Token) -> Phrase:
    if phrase.role not in (Role.OBLIQUE, Role.ADVERBIAL):
        return phrase
    if child.i > verb.i:
        after_be = verb.lemma == "be" and child.i == verb.i + 1 and child.lower in words("negative_adverbs")
        return phrase._replace(preverbal=after_be)
    subject = subject_of(verb)
    if subject and subject.i > verb.i and subject.dep != "expl" and phrase.marker and not verb.child("expl"):
        return phrase  # "On the table lay a key" is retold as "A key lay on the table".
    if phrase.kind is Kind.ADVERB and (subject is None or subject.i < child.i):
        return phrase._replace(preverbal=True)
    return phrase._replace(fronted=True)
