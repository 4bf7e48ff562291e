"""How strongly an earlier mention draws a pronoun: by its role, its distance and its place in the tree."""

from collections.abc import Iterator
from itertools import islice

from nlp_modules.english.anaphora.binding import SUBJECTS, is_possessive, is_reflexive, subjects_above
from nlp_modules.english.anaphora.entities import described_by
from nlp_modules.english.anaphora.lists import PRONOUNS, listed
from nlp_modules.english.tokens import Token

# People are followed through the subject, and things as much through the object.
PERSON_ROLES = {
    "subject": 1.0,
    "object": 0.35,
    "owner": 0.35,
    "oblique": 0.22,
    "modifier": 0.12,
    "aside": 0.1,
}
THING_ROLES = {"subject": 1.0, "object": 1.0, "owner": 0.3, "oblique": 0.25, "modifier": 0.15, "aside": 0.15}
SUBORDINATE = 0.6
NAMED = 2.0
SENTENCE_DECAY = 0.35
# The number of words over which a mention loses half of its pull.
HALF_DISTANCE = 15
# Factors for a pronoun, the same role, an object of the same clause, the same verb, and another voice.
CHAIN = 1.5
PARALLEL = 2.0
OWN_OBJECT = 3.0
SAME_VERB = 3.0
ACROSS_QUOTES = 0.2
# The pull of a subject above the pronoun, however far away it stands.
OWN_SUBJECT = 4.0
OUTER_SUBJECT = 2.0
REFLEXIVE = 100.0


def role_of(token: Token) -> str:
    while token.dep == "conj" and token.head and not token.head.is_verb:
        token = token.head
    head = token.head
    if token.dep in SUBJECTS or head is None or (token.dep in ("attr", "dobj") and _is_presentative(head)):
        return "subject"
    if token.dep in ("dobj", "dative") or (head.dep in ("dative", "agent") and token.dep == "pobj"):
        return "object"
    if token.dep == "poss":
        return "owner"
    if token.dep == "pobj":
        return "modifier" if head.head and head.head.is_noun else "oblique"
    return "aside" if token.dep == "npadvmod" or described_by(token) else "oblique"


def _is_presentative(verb: Token) -> bool:
    """'There lived a hunter'."""
    return any(child.lower == "there" and child.i < verb.i for child in verb.children) and not verb.child(
        *SUBJECTS
    )


def prominence(token: Token) -> float:
    """More for a name, less in a subordinate clause, and little for what is said not to exist."""
    weight = (
        SUBORDINATE if any(above.dep in ("relcl", "acl", "advcl") for above in token.ancestors()) else 1.0
    )
    if token.dep == "pobj" and token.head and token.is_noun:
        # "Like a madman", "as a witness", "by car" and "to bed" pick out no one and nothing.
        bare = token.tag == "NN" and not token.children
        if bare or (token.head.lower in ("like", "as") and token.tag in ("NN", "NNS")):
            weight *= 0.25
    if token.tag == "NNP" and token.entity == "PERSON" and token.dep != "poss":
        weight *= NAMED
    determiner = token.child("det")
    return weight * (0.3 if determiner and determiner.lower in ("no", "any") else 1)


def _objects_above(pronoun: Token) -> Iterator[Token]:
    """In 'Tom gave Bill his coat' and 'Tom took Bill's hat off his head', Bill is as close as Tom."""
    for above in pronoun.ancestors():
        for thing in above.all("dobj", "dative"):
            if thing.i < pronoun.i:
                yield thing
                yield from thing.all("poss")


def _opens_clause(pronoun: Token) -> bool:
    """'His dog barked': the possessive is inside the subject, so no subject of its own clause binds it."""
    return pronoun.head is not None and role_of(pronoun.head) == "subject"


def _is_source(pronoun: Token) -> bool:
    """'Snatched Ann's bag from her hand': the hand may well be Ann's."""
    path = list(islice(pronoun.ancestors(), 4))
    taken = any(thing.child("poss") for above in path for thing in above.all("dobj") if thing not in path)
    return taken and any(above.lower in ("from", "off", "out") for above in path)


def _in_purpose(pronoun: Token) -> bool:
    """'Tom bought a dog to guard his shop': the dog guards, but need not own."""
    verb = next((above for above in pronoun.ancestors() if above.is_verb), None)
    return (
        verb is not None and verb.dep in ("relcl", "acl") and verb.tag == "VB" and not verb.child(*SUBJECTS)
    )


def _is_turning(pronoun: Token) -> bool:
    """Whether it opens a clause of cause or contrast."""
    subject = pronoun.head if pronoun.dep == "poss" else pronoun
    verb = subject.head if subject and subject.dep in SUBJECTS else None
    if verb is None or verb.head is None or verb.i < verb.head.i:
        return False
    links = verb.head.all("cc") if verb.dep == "conj" else verb.all("mark")
    return any(link.lower in listed("turning_links") for link in links)


class Pull:
    """The pull of each earlier mention on one pronoun."""

    def __init__(self, pronoun: Token) -> None:
        self._pronoun = pronoun
        self._role = role_of(pronoun)
        self._roles = THING_ROLES if PRONOUNS[pronoun.lower] == "it" else PERSON_ROLES
        if pronoun.lower == "them":
            self._roles = THING_ROLES
        self._turning = _is_turning(pronoun)
        self.subjects = dict.fromkeys(subjects_above(pronoun), 1.0 if self._turning else OUTER_SUBJECT)
        self._objects = set(_objects_above(pronoun))
        own = next(iter(self.subjects), None)
        if own and is_reflexive(pronoun):
            emphasised = pronoun.head if pronoun.dep == "appos" and pronoun.head else own
            self.subjects[emphasised] = REFLEXIVE
        elif own and is_possessive(pronoun) and not _opens_clause(pronoun) and not _in_purpose(pronoun):
            self.subjects[own] = 0.5 if _is_source(pronoun) else OWN_SUBJECT

    def of(self, token: Token, role: str) -> float:
        pronoun = self._pronoun
        pull = self._roles[role]
        if token in self.subjects and token.quoted == pronoun.quoted:
            pull = self.subjects[token]
        else:
            pull *= SENTENCE_DECAY ** (pronoun.sentence - token.sentence)
            pull /= 1 + (pronoun.i - token.i) / HALF_DISTANCE
        if token.lower in PRONOUNS:
            pull *= CHAIN
        if role == self._role and (role == "object" or (role == "subject" and self._roles is PERSON_ROLES)):
            pull *= 1 if self._turning and token.sentence == pronoun.sentence else PARALLEL
        # "His father was a baker, and his mother a nurse".
        if role == self._role == "owner" and _opens_clause(token) and _opens_clause(pronoun):
            pull *= SAME_VERB
        if token in self._objects:
            pull *= OWN_OBJECT
        if (
            role == self._role
            and token.head
            and pronoun.head
            and token.head.lemma == pronoun.head.lemma != "be"
        ):
            pull *= SAME_VERB
        return pull * ACROSS_QUOTES if token.quoted != pronoun.quoted else pull
