"""What the syntax allows: in "Tom hit him" he is not Tom, and in "Tom hit himself" he is."""

from collections.abc import Iterator

from nlp_modules.english.anaphora.lists import listed
from nlp_modules.english.data import words
from nlp_modules.english.tokens import Token

SUBJECTS = ("nsubj", "nsubjpass")
OBJECTS = ("dobj", "dative")
PREDICATES = ("attr", "oprd", "npadvmod")


def is_reflexive(pronoun: Token) -> bool:
    return pronoun.lower.endswith(("self", "selves"))


def is_possessive(pronoun: Token) -> bool:
    return pronoun.dep == "poss" or pronoun.lower in ("his", "hers", "its", "their", "theirs")


def understood_subject(verb: Token) -> Token | None:
    """Who does it, also where the subject is shared, controlled or a relative pronoun."""
    while True:
        subject, head = verb.child(*SUBJECTS), verb.head
        if subject and not (verb.dep == "relcl" and subject.lower in ("who", "which", "that")):
            return subject
        if head is None or verb.dep in ("relcl", "acl"):
            return head
        if verb.dep == "ccomp" and verb.tag in ("VB", "VBP") and verb.quoted:  # a command
            return None
        controller = head.child("dobj") if verb.dep == "xcomp" else None
        if controller and head.lemma not in listed("subject_control"):
            return controller
        if verb.dep == "pcomp" and head.lower in listed("object_gerunds") and head.head:
            controller = head.head.child("dobj")
            if controller and controller.tag in ("NNP", "PRP") and controller.lower != "it":
                return controller
        verb = head


def subjects_above(pronoun: Token) -> Iterator[Token]:
    """The subject of the pronoun's own clause, then those of the clauses around it."""
    seen = {pronoun, *pronoun.ancestors()}
    for above in pronoun.ancestors():
        if above.is_verb or above.child(*SUBJECTS):
            subject = understood_subject(above)
            relative = above.dep in ("relcl", "acl") and subject is above.head
            if subject and (relative or subject not in seen):
                seen.add(subject)
                yield subject


def disjoint(pronoun: Token) -> Iterator[Token]:
    """The words that cannot stand for the same thing as the pronoun."""
    head = pronoun.head
    if head is None or is_reflexive(pronoun):
        return
    if pronoun.dep == "conj":
        yield head
    yield from pronoun.all("conj")
    if is_possessive(pronoun):
        # "His brother", "a friend of his" and "the brother of his friend".
        yield head.head if pronoun.dep == "pobj" and head.head else head
        if head.dep == "pobj" and head.head and head.head.lower == "of" and head.head.head:
            yield head.head.head
    elif pronoun.dep in SUBJECTS:
        yield from _commanded(pronoun, head)
        # "Tom saw him fall", "Tom wanted him to go".
        if (
            pronoun.lower in ("him", "her", "them")
            and head.head
            and (subject := understood_subject(head.head))
        ):
            yield subject
    elif pronoun.dep in OBJECTS:
        yield from _coarguments(head)
    elif pronoun.dep == "pobj" and (governor := head.head):
        if governor.is_noun:
            yield governor
        elif head.lower not in listed("spatial_prepositions") or not _is_snake(head, governor):
            yield from _coarguments(governor)
        else:
            yield from governor.all("dobj")


def _is_snake(preposition: Token, verb: Token) -> bool:
    """'Tom took it with him' and 'Tom looked behind him' need no reflexive, unlike 'Tom danced with him'."""
    if preposition.lower in ("with", "about"):
        return verb.lemma in ("take", "bring", "carry", "have", "keep")
    return verb.child("dobj") is not None or verb.lemma in ("look", "glance")


def _coarguments(verb: Token) -> Iterator[Token]:
    if subject := understood_subject(verb):
        yield subject
        yield from subject.all("conj")
    yield from verb.all(*OBJECTS)
    for preposition in verb.all("prep", "dative", "agent"):
        yield from preposition.all("pobj")


def _commanded(pronoun: Token, verb: Token) -> Iterator[Token]:
    """In 'he thanked Tom' and 'he wanted to thank Tom', he is not Tom."""
    below = [child for child in verb.children if child.i > pronoun.i and child.dep != "conj"]
    for token in below:
        if token.dep in PREDICATES or token.lower in ("as", "like") or token.quoted != pronoun.quoted:
            continue
        if token.is_noun or (token.lower in ("him", "her", "them") and token.dep in OBJECTS):
            yield token
        controlled = token.dep == "xcomp" and not token.child(*SUBJECTS) and not verb.child("dobj")
        if controlled or not (token.is_verb or token.dep in ("advcl", "appos")):
            below.extend(token.children)


def speaker_of(pronoun: Token) -> Token | None:
    """Who says the quotation that holds the pronoun, and would have said "I"."""
    for above in pronoun.ancestors():
        if not above.quoted and above.lemma in words("speech_verbs"):
            return understood_subject(above)
    return None
