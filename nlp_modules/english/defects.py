"""What no grammatical sentence would show in its tree."""

from nlp_modules.english.tokens import AUXILIARIES, SUBJECTS, Token, is_finite, subject_of
from nlp_modules.lexicon import Lexicon

AUXILIARY_VERBS = ("be", "have", "have to", "do", "get", "'s", "'ve", "would", "will", "can")


def defects(sentence: list[Token], lexicon: Lexicon) -> list[str]:
    return [found for token in sentence if (found := defect(token, lexicon))]


def defect(token: Token, lexicon: Lexicon) -> str:
    """The defect at one token, or ""."""
    if token.dep == "dep" and token.text.isalpha():
        return "a word that hangs on nothing"
    if not token.is_verb:
        if token.child("nsubj", "nsubjpass", "dobj") and token.dep != "ccomp":
            return "a subject or object without a verb"
        if (
            token.is_noun
            and token.dep in ("nsubj", "dobj")
            and any(c.child("det", "poss") for c in token.all("nmod", "compound"))
        ):
            return "two nouns taken for one"  # "painted the bedroom blue"
        return "a sentence without a verb" if token.head is None and not token.child("acl") else ""
    if token.dep in AUXILIARIES or token.dep in ("amod", "prep"):
        return ""
    if not lexicon.forms(token.lemma, "v"):
        return "an unknown verb"
    if any(word.is_verb and word.lemma not in AUXILIARY_VERBS for word in token.all(*AUXILIARIES)):
        return "a full verb taken for an auxiliary"  # "let go"
    return _subject_defect(token) or _object_defect(token) or _stranded(token)


def _subject_defect(verb: Token) -> str:
    subject = subject_of(verb)
    if subject is None:
        needs_one = verb.dep in ("ROOT", "ccomp", "advcl", "relcl") and verb.tag in ("VBD", "VBZ")
        # "Raj handed it in", with the name taken for an adverb.
        headless = verb.head is None and verb.tag == "VBN" and bool(verb.child("dobj"))
        return "no subject" if needs_one or headless else ""
    if len(verb.all(*SUBJECTS)) > 1 and not verb.child("expl"):
        return "two subjects"
    return (
        "a subject in the object's case" if subject.lower in ("him", "them", "us") and is_finite(verb) else ""
    )


def _object_defect(verb: Token) -> str:
    if len(verb.all("dobj")) > 1:
        return "two objects"
    given = verb.child("dobj", "ccomp", "xcomp", "auxpass") or verb.dep == "relcl"
    if not given and any(recipient.is_noun for recipient in verb.all("dative")):
        return "an indirect object without a direct one"
    if any(child.lower in ("he", "she", "we", "they", "i") for child in verb.all("dobj", "dative")):
        return "an object in the subject's case"
    return ""


def _stranded(verb: Token) -> str:
    opener = verb.children[0] if verb.children else verb
    subordinate = (
        opener.dep != "prep"
        and opener.lower in ("when", "while", "because", "although")
        and verb.dep in ("ROOT", "conj")
    )
    embedded = any(above.dep in ("advcl", "ccomp", "relcl") for above in verb.ancestors())
    return "a subordinate clause with no main one" if subordinate and not embedded else ""
