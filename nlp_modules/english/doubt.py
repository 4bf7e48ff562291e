"""Say why a clause's parse should not be trusted. Watson would rather skip a clause than garble it."""

from nlp_modules.english.data import words
from nlp_modules.english.repair import defect
from nlp_modules.english.status import is_run_on
from nlp_modules.english.tokens import SUBJECTS, Token, subject_of
from nlp_modules.lexicon import Lexicon
from nlp_modules.story import Clause, Kind, Role

CORE = SUBJECTS | {"dobj", "dative", "acomp", "attr", "oprd", "xcomp", "ccomp"}
EMBEDDED = ("ccomp", "xcomp", "dep", "amod", "pcomp")


def doubt_of(verb: Token, clause: Clause, parent: Clause | None, lexicon: Lexicon) -> str:
    if clause.subject is None:
        return "no subject"
    if not verb.is_verb:
        return ""
    if found := next(filter(None, (defect(word, lexicon) for word in (verb, *verb.all("dep")))), ""):
        return found
    if clause.understood and parent and parent.doubt and _subject_in_doubt(verb):
        return "its subject comes from a doubtful clause"
    return _disputed(verb, clause) or _odd_order(verb) or _incomplete(verb, clause, lexicon)


def _subject_in_doubt(verb: Token) -> bool:
    for above in verb.ancestors():
        if subject := subject_of(above):
            return bool(subject.rival) or subject.i > above.i or len(above.all(*SUBJECTS)) > 1
    return True


def _disputed(verb: Token, clause: Clause) -> str:
    if (
        verb.rival in EMBEDDED
        and verb.rival != verb.dep
        and not (verb.rival == "ccomp" and verb.head is None)
    ):
        return "the parsers disagree on the verb"
    if verb.rival and (clause.understood or clause.link == "relative") and not _same_subject(verb):
        return "the parsers disagree on the verb"
    if any(
        child.rival and child.dep in CORE and not is_run_on(child) and not child.quoted
        for child in verb.children
    ):
        return "the parsers disagree on who did what"
    return ""


def _same_subject(verb: Token) -> bool:
    """Whichever earlier verb a conjunct hangs on, it has the same subject if only one has been named."""
    root = [verb, *verb.ancestors()][-1]
    subjects = [word for word in root.subtree() if word.dep in SUBJECTS and word.i < verb.i]
    return verb.rival == verb.dep == "conj" and len(subjects) == 1


def _odd_order(verb: Token) -> str:
    subject = subject_of(verb)
    if subject and subject.i > verb.i and verb.lemma not in words("speech_verbs") and not verb.child("expl"):
        return "the subject follows the verb"
    if verb.dep != "relcl" and any(child.i < verb.i for child in verb.all("dobj", "acomp", "attr", "oprd")):
        return "a complement stands before the verb"
    if subject and subject.dep.startswith("csubj"):
        return "the subject is a clause"
    if any(child.dep == "preconj" or child.lower == "nor" for child in verb.children) and not verb.child(
        "neg"
    ):
        return "its conjunction spans two clauses"
    return ""


def _incomplete(verb: Token, clause: Clause, lexicon: Lexicon) -> str:
    rest = [p for p in clause.phrases if p.role is not Role.SUBJECT and not p.preverbal and not p.fronted]
    if not rest and clause.verb.lemma in words("never_alone") and not clause.passive:
        return "its complement is left unsaid"
    if any(
        word.lower in words("question_words")
        for child in verb.children
        for word in (child, *child.all("poss", "pobj", "det"))
        if word.tag[0] == "W" and clause.link not in words("factual_links")
    ):
        if (
            clause.link != "relative"
            or any(p.head.lemma in words("question_words") for p in clause.walk())
            or verb.child("advmod")
            and any(c.tag == "WRB" for c in verb.children)
        ):
            return "a question word stands for one of its phrases"
    if any(
        p.kind is Kind.VERBATIM and p.role is Role.OBLIQUE and " " not in p.head.text and not p.marker
        for p in rest
    ):
        if verb.dep in ("relcl", "acl") or verb.tag == "VB":
            return "a preposition has lost its object"
    following = verb.child("conj")
    if (
        following
        and not rest
        and following.child("dobj")
        and not subject_of(following)
        and following.i == verb.i + 2
    ):
        return "it shares its object with the next verb"
    if verb.dep == "conj" and clause.negated and not verb.child("neg") and clause.link == "and":
        return "the reach of a negation is unclear"
    if clause.link == "relative" and verb.head and not verb.child("dobj") and subject_of(verb):
        noun = verb.head
        filled = clause.find(Role.OBJECT)
        concrete = lexicon.types(noun.lemma) & {"thing", "person", "animal", "text", "money"}
        if filled and (not concrete or clause.passive or verb.child("xcomp", "ccomp", "acomp", "attr")):
            return "the noun's place in its relative clause is unclear"
    if sum(word.lemma == "have to" or word.tag == "MD" for word in verb.all("aux")) > bool(clause.modal):
        return "it has two modals"
    return ""
