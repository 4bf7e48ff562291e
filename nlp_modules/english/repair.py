"""Mend the parser's usual mistakes, and count the defects that remain in a sentence's tree."""

from nlp_modules.english.data import words
from nlp_modules.english.tokens import AUXILIARIES, SUBJECTS, Token, is_finite, subject_of
from nlp_modules.lexicon import Lexicon


def repair(sentence: list[Token], lexicon: Lexicon) -> None:
    for token in sentence:
        _past_tense_taken_for_participle(token, lexicon)
        _name_taken_for_second_subject(token)
        _speaker_taken_for_object(token, sentence)
        _capitalised_common_noun(token, lexicon)
        if token.is_verb and not lexicon.forms(token.lemma, "v"):
            token.lemma = lexicon.verb_of(token.lower) or token.lemma
    for token in sentence:
        _have_to_as_modal(token)
    first = next((token for token in sentence if token.is_word), None)
    # Its words will be moved, so the capital that only marks the start of a sentence must go.
    if first and not first.tag.startswith("NNP") and first.text != "I" and first.text[1:] == first.lower[1:]:
        named = (
            first.entity in ("NORP", "GPE")
            or lexicon.first_name(first.text)
            and not lexicon.senses(first.lemma, "n")
        )
        if not named or first.lower in words("function_words"):
            first.text = first.lower


def _past_tense_taken_for_participle(token: Token, lexicon: Lexicon) -> None:
    """'The colonel left.' is a clause, not a colonel who was left."""
    noun = token.head
    if token.dep != "acl" or token.tag not in ("VBN", "VBD") or noun is None or noun.head or not noun.is_noun:
        return
    if token.lower in lexicon.forms(token.lemma, "v").get("VBD", ()) and not token.child("agent"):
        if noun.child("det") is None or noun.children[0].lower not in ("a", "an"):
            token.attach(None, "ROOT")
            token.tag = "VBD"
            noun.attach(token, "nsubj")


def _name_taken_for_second_subject(token: Token) -> None:
    """'His painting The Scream was stolen' has one subject, with an apposition."""
    subjects = token.all("nsubj", "nsubjpass")
    if len(subjects) == 2 and subjects[0].tag == "NN" and subjects[1].tag == "NNP":
        if subjects[0].subtree()[-1].i + 1 == subjects[1].subtree()[0].i and subjects[0].child("det", "poss"):
            subjects[1].attach(subjects[0], "appos")


def _speaker_taken_for_object(token: Token, sentence: list[Token]) -> None:
    """'"Stop," said the guard.'"""
    place = token.i - sentence[0].i
    if (
        token.lemma in words("speech_verbs")
        and place
        and sentence[place - 1].text in "\"',"
        and not subject_of(token)
    ):
        if speaker := token.child("dobj"):
            speaker.dep = "nsubj"


def _capitalised_common_noun(token: Token, lexicon: Lexicon) -> None:
    """'The Lion' of a fable is a lion."""
    if token.tag in ("NNP", "NNPS") and token.child("det", "nummod") and not token.child("compound"):
        lemma = token.lower if lexicon.senses(token.lower, "n") else lexicon.noun_of(token.lower)
        if lemma and lexicon.types(lemma) & {"person", "animal", "plant"} and token.dep != "compound":
            token.tag, token.lemma, token.entity = "NN" if lemma == token.lower else "NNS", lemma, ""


def _have_to_as_modal(token: Token) -> None:
    """In 'had to leave' the leaving is the event, as it is in 'must leave'."""
    verb = token.child("xcomp") if token.lemma == "have" and not token.child("dobj") else None
    if verb is None or not verb.children or verb.children[0].tag != "TO" or verb.children[0].i != token.i + 1:
        return
    verb.children[0].dep = "punct"
    verb.attach(token.head, token.dep)
    for child in list(token.children):
        child.attach(verb, child.dep)
    token.attach(verb, "aux")
    token.lemma = "have to"


def defects(sentence: list[Token], lexicon: Lexicon) -> int:
    return sum(bool(defect(token, lexicon)) for token in sentence)


def defect(token: Token, lexicon: Lexicon) -> str:
    """What no grammatical sentence would show at this token, or ""."""
    if token.dep == "dep" and token.text.isalpha():
        return "a word that hangs on nothing"
    if not token.is_verb:
        if token.child("nsubj", "nsubjpass", "dobj") and token.dep != "ccomp":
            return "a subject or object without a verb"
        return "a sentence without a verb" if token.head is None and not token.child("acl") else ""
    if token.dep in AUXILIARIES or token.dep in ("amod", "prep"):
        return ""
    if not lexicon.forms(token.lemma, "v"):
        return "an unknown verb"
    if len(token.all(*SUBJECTS)) > 1 and not token.child("expl"):
        return "two subjects"
    if len(token.all("dobj")) > 1:
        return "two objects"
    subject = subject_of(token)
    if subject and subject.lower in ("him", "them", "us") and is_finite(token):
        return "a subject in the object's case"
    if any(child.lower in ("he", "she", "we", "they", "i") for child in token.all("dobj", "dative")):
        return "an object in the subject's case"
    if subject is None and token.dep in ("ROOT", "ccomp", "advcl", "relcl") and token.tag in ("VBD", "VBZ"):
        return "no subject"
    opener = token.children[0] if token.children else token
    if opener.lower in ("when", "while", "because", "although") and token.dep in ("ROOT", "conj"):
        if not any(above.dep in ("advcl", "ccomp", "relcl") for above in token.ancestors()):
            return "a subordinate clause with no main one"
    return ""
