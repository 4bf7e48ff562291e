"""Say why a clause's parse must be wrong. Watson would rather skip a clause than garble it."""

from itertools import pairwise

from nlp_modules.english.data import words
from nlp_modules.english.defects import defect
from nlp_modules.english.gaps import opens_diary
from nlp_modules.english.repair import opens_with_place
from nlp_modules.english.status import is_run_on
from nlp_modules.english.tokens import SUBJECTS, Token, subject_of
from nlp_modules.english.valency import is_whole
from nlp_modules.lexicon import Lexicon
from nlp_modules.story import Clause, Kind, Role

# Labels under which the story would not assert the clause, or it would be none.
EMBEDDED = ("ccomp", "xcomp", "dep", "amod", "pcomp")


def doubt_of(verb: Token, clause: Clause, parent: Clause | None, lexicon: Lexicon) -> str:
    """Why the clause is not to be used at all, or ""."""
    if clause.subject is None:
        return "no subject"
    if not verb.is_verb:
        return ""
    for word in (verb, *verb.all("dep", "dobj", "nsubj")):
        if (found := defect(word, lexicon)) and not word.quoted and not opens_diary(word):
            return found
    if clause.understood and parent and parent.doubt and _subject_in_doubt(verb):
        return "its subject comes from a doubtful clause"
    if parent and verb.dep == "conj" and _joined_to_wrong_verb(verb, clause, parent):
        return "it seems joined to the wrong verb"
    if parent and parent.passive and _lacks_auxiliary(verb, clause):
        return "its auxiliary is left unsaid"
    if clause.link == "relative" and _gap_unclear(verb, clause, lexicon):
        return "the noun's place in its relative clause is unclear"
    return next((reason for reason, check in CHECKS.items() if check(verb, clause)), "")


def _subject_in_doubt(verb: Token) -> bool:
    for above in verb.ancestors():
        if subject := subject_of(above):
            odd = subject.i > above.i or len(above.all(*SUBJECTS)) > 1 or subject.dep.startswith("csubj")
            return odd or bool(subject.rival) or subject.tag.startswith("W")
    return True


def _joined_to_wrong_verb(verb: Token, clause: Clause, parent: Clause) -> bool:
    """In 'was going to see Paris and try the food' the trying belongs under the going."""
    bare = verb.tag in ("VB", "VBG") and not verb.child("aux") and clause.understood
    head = verb.head
    if (
        head
        and head.lemma == "be"
        and verb.tag in ("VBG", "VBN")
        and clause.understood
        and not verb.child("aux", "auxpass")
    ):
        return True
    if not bare or head is None or head.tag == verb.tag:
        return False
    return clause.tense is not parent.tense or any(
        other.tag == verb.tag for other in head.all("xcomp", "advcl")
    )


def _lacks_auxiliary(verb: Token, clause: Clause) -> bool:
    """'The door was opened and the guests admitted.'"""
    bare = verb.dep == "conj" and not clause.understood and not verb.child("aux", "auxpass", "dobj")
    return bare and (
        verb.tag == "VBN" or (verb.lower.endswith("ed") and verb.lemma not in words("whole_alone"))
    )


def _gap_unclear(verb: Token, clause: Clause, lexicon: Lexicon) -> bool:
    """'The ring he stole' was stolen, but 'the day he left' was not left."""
    subject, noun = subject_of(verb), verb.head
    if noun and (noun.dep == "conj" or _is_thing_called_who(noun, subject, lexicon)):
        return True
    if noun and any(
        word.lower in ("only", "first", "last") or word.tag == "JJS" for word in noun.all("amod")
    ):
        return True
    if noun is None or not noun.is_noun or noun.child("conj") or any(c.tag == "WRB" for c in verb.children):
        return True
    if subject is None or subject.tag.startswith("W") or subject.lower == "that":
        return False
    if any(child.tag in ("WDT", "WP") for child in verb.all("dobj")) and len(verb.all("dobj")) == 1:
        return noun.lemma in ("way", "time", "day", "reason")
    if any(child.tag.startswith("W") for prep in verb.all("prep") for child in prep.children):
        return False
    concrete = lexicon.types(noun.lemma) & {"thing", "person", "animal", "text", "money", "building"}
    taken = any(child.i > verb.i for child in verb.all("dobj", "xcomp", "ccomp", "acomp", "attr", "prt"))
    return not concrete or clause.passive or taken


def _is_thing_called_who(noun: Token, subject: Token | None, lexicon: Lexicon) -> bool:
    """In 'a man at a desk who is working' the parser takes the nearer noun."""
    return (
        subject is not None
        and subject.lower == "who"
        and bool(lexicon.types(noun.lemma) & {"thing", "place"})
    )


def _disputed_verb(verb: Token, clause: Clause) -> bool:
    main_of_run_on = verb.rival == "ccomp" and verb.head is None
    return verb.rival in EMBEDDED and verb.rival != verb.dep and not main_of_run_on


def _disputed_subject(verb: Token, clause: Clause) -> bool:
    subject = subject_of(verb)
    return bool(subject and subject.rival and subject.rival not in SUBJECTS and subject.tag != "PRP")


def _inverted(verb: Token, clause: Clause) -> bool:
    subject = subject_of(verb)
    usual = verb.lemma in words("speech_verbs") or verb.child("expl") or opens_with_place(verb)
    if subject and subject.i > verb.i and not usual:
        return True
    if any(
        child.lower == "there" and child.dep != "expl" and child.i == verb.i - 1 for child in verb.children
    ):
        return True
    if verb.child("expl") and any(child.i < verb.i for child in verb.all("nsubj")):
        return True
    completing = (
        child for child in verb.all("dobj", "acomp", "attr", "oprd", "ccomp") if not is_run_on(child)
    )
    early = (child.i < verb.i and not child.quoted for child in completing)
    return verb.dep != "relcl" and any(early)


def _clausal_subject(verb: Token, clause: Clause) -> bool:
    subject = clause.subject
    assert subject is not None
    return subject.kind in (Kind.VERBATIM, Kind.ADVERB) or subject.head.lemma in words("reflexives")


def _elliptical(verb: Token, clause: Clause) -> bool:
    after = [p for p in clause.phrases if p.role is not Role.SUBJECT and not p.preverbal and not p.fronted]
    if clause.link == "as" and (
        (verb.lemma == "be" and not verb.child("acomp", "attr")) or not is_whole(clause)
    ):
        return True  # "familiar as I was with it", "as the paper had described"
    if any(prep.tag in ("IN", "TO") and not prep.children for prep in verb.all("prep")):
        return verb.dep in ("relcl", "acl", "ccomp") or verb.tag == "VB"  # "a place to live in"
    if after:
        return False
    following = verb.child("conj")
    shares_object = bool(
        following and following.i == verb.i + 2 and following.child("dobj") and not is_whole(clause)
    )
    bare_participle = verb.dep == "acl" and clause.passive
    return (
        shares_object
        or bare_participle
        or (clause.verb.lemma in words("never_alone") and verb.lower != "lied" and not clause.passive)
    )


def _asks(verb: Token, clause: Clause) -> bool:
    """A question word, or a relative pronoun that has not been replaced."""
    said = (word for phrase in clause.walk() for word in (phrase.head.lemma, phrase.determiner))
    return any(word in words("question_words") for word in said)


def _unclear_negation(verb: Token, clause: Clause) -> bool:
    if any(child.dep == "preconj" or child.lower == "nor" for child in verb.children) and not verb.child(
        "neg"
    ):
        return True
    if any(child.lemma == "not" and child.children for child in verb.children):
        return True  # "not only"
    return verb.dep == "conj" and clause.negated and not verb.child("neg") and clause.link == "and"


def _two_modals(verb: Token, clause: Clause) -> bool:
    modals = [word for word in verb.all("aux") if word.lemma == "have to" or word.tag == "MD"]
    return len(modals) > 1 or (any(word.lemma == "have to" for word in modals) and clause.modal != "have to")


def _scrambled(verb: Token, clause: Clause) -> bool:
    """Phrases that cross in the tree would be said in another order than they were written."""
    for phrase in clause.phrases:
        starts = [part.head.start for part in (*phrase.tail, *phrase.conjuncts) if not part.pronoun]
        if any(first > second for first, second in pairwise(starts)):
            return True
    return False


CHECKS = {
    "the parsers disagree on the verb": _disputed_verb,
    "the parsers disagree on the subject": _disputed_subject,
    "its word order is inverted": _inverted,
    "its subject is no noun phrase": _clausal_subject,
    "part of it is left unsaid": _elliptical,
    "a question word stands for one of its phrases": _asks,
    "the reach of a negation is unclear": _unclear_negation,
    "it has two modals": _two_modals,
    "its phrases overlap": _scrambled,
}
