"""Read a story's trees as clauses of role-marked phrases.

"Karel went for a walk and got lost" gives [Karel | went | for a walk] and [Karel | got | lost].
"""

from itertools import groupby

from nlp_modules.english.data import words
from nlp_modules.english.doubt import doubt_of
from nlp_modules.english.grammar import definite, trim
from nlp_modules.english.phrases import Phrases
from nlp_modules.english.polarity import mark
from nlp_modules.english.status import is_infinitive, is_run_on, status_of, subordinator
from nlp_modules.english.tokens import SUBJECTS, Token, is_finite, subject_of
from nlp_modules.english.verb_group import verb_group
from nlp_modules.lexicon import Lexicon
from nlp_modules.story import NOWHERE, Clause, Kind, Monotone, Phrase, Role, Tense, Word

CLAUSAL = frozenset({"ROOT", "conj", "advcl", "ccomp", "xcomp", "relcl", "acl", "pcomp", "parataxis"})
ROLES = {
    **dict.fromkeys(SUBJECTS, Role.SUBJECT),
    **dict.fromkeys(("acomp", "attr", "oprd"), Role.COMPLEMENT),
    **dict.fromkeys(("prep", "agent"), Role.OBLIQUE),
    **dict.fromkeys(("advmod", "npadvmod", "neg"), Role.ADVERBIAL),
    "dobj": Role.OBJECT,
    "dative": Role.RECIPIENT,
    "prt": Role.PARTICLE,
}
RELATIVE_PRONOUNS = ("who", "whom", "which", "that")


def read_clauses(tokens: list[Token], phrases: Phrases, lexicon: Lexicon) -> tuple[Clause, ...]:
    numbers = {token: number for number, token in enumerate(t for t in tokens if _is_predicate(t, phrases))}
    clauses: dict[Token, Clause] = {}
    for _, group in groupby(tokens, lambda token: token.sentence):
        sentence = list(group)
        # From the roots down, since a clause takes its tense, subject and status from the one above it.
        order = [token for token in sentence if token.head is None]
        for token in order:
            order.extend(token.children)
            if token in numbers:
                parent = next((clauses[above] for above in token.ancestors() if above in clauses), None)
                clause = (
                    _clause(token, parent, phrases, lexicon) if token.is_verb else _caption(token, phrases)
                )
                status, ground = status_of(token, clause.link, parent, sentence)
                clauses[token] = _shorten(mark(clause))._replace(
                    status=status,
                    ground=ground,
                    number=numbers[token],
                    sentence=token.sentence,
                    parent=parent.number if parent else NOWHERE,
                    doubt=doubt_of(token, clause, parent, lexicon),
                )
    return tuple(clauses[token] for token in numbers)


def _is_predicate(token: Token, phrases: Phrases) -> bool:
    if token.is_verb:
        return token.dep in CLAUSAL
    if token.head or not token.is_noun or not token.child("det", "nummod") or token.child("acl", "relcl"):
        return False
    # A caption: "A child in front of a tent."
    phrase = phrases.build(token, Role.SUBJECT)
    placed = any(part.marker.split(" ")[0] in words("place_markers") for part in phrase.tail)
    return placed and phrase.determiner != "the" and bool(phrase.types & {"person", "animal"})


def _caption(noun: Token, phrases: Phrases) -> Clause:
    whole = phrases.build(noun, Role.SUBJECT)
    cut = next(n for n, part in enumerate(whole.tail) if part.marker.split(" ")[0] in words("place_markers"))
    return Clause(Word.new("be"), (whole._replace(tail=whole.tail[:cut]), *whole.tail[cut:]), Tense.PRESENT)


def _link(verb: Token) -> str:
    head = verb.head
    if head is None or verb.dep == "parataxis":
        return subordinator(verb)
    if verb.dep == "conj":
        conjunction = head.child("cc")
        return conjunction.lower if conjunction else "and"
    if verb.dep == "pcomp":
        return "instead of" if head.lower == "of" and head.child("advmod") else head.lower
    if verb.dep == "advcl":
        return subordinator(verb) or (
            "purpose" if is_infinitive(verb) else "" if is_finite(verb) else "participle"
        )
    if (
        verb.dep in ("relcl", "acl")
        and not is_infinitive(verb)
        and not (verb.child("mark") and verb.dep == "acl")
    ):
        return "relative" if is_finite(verb) else "participle"
    return "run-on" if is_run_on(verb) else "complement"


def _clause(verb: Token, parent: Clause | None, phrases: Phrases, lexicon: Lexicon) -> Clause:
    link = _link(verb)
    subject = subject_of(verb)
    clause = verb_group(verb, link, parent, lexicon)
    parts = [part for child in verb.children if (part := _part(child, verb, subject, link, phrases))]
    if clause.verb.lemma != verb.lemma:  # "got lost"
        place = sum(part.head.start < verb.start for part in parts)
        parts.insert(place, Phrase(Role.COMPLEMENT, Kind.ADJECTIVE, Word(verb.lower, verb.lower, verb.start)))
    if link == "relative" and verb.head:
        parts = _fill_gap(parts, phrases.mention(verb.head, Role.OBJECT, group=False))
    if subject is None and (understood := _understood(verb, link, parent, phrases)):
        parts.insert(0, understood._replace(role=Role.SUBJECT, marker="", fronted=False))
        clause = clause._replace(understood=True)
    return clause._replace(phrases=tuple(parts), link=link)


def _part(child: Token, verb: Token, subject: Token | None, link: str, phrases: Phrases) -> Phrase | None:
    if child.dep in ("ccomp", "xcomp", "advcl"):
        if is_run_on(child):
            return None
        role = Role.ADVERBIAL if child.dep == "advcl" else Role.CLAUSE
        phrase = phrases.verbatim(child, role, frozenset({_form(child)}))
    elif child.dep not in ROLES or child.lemma == "not" or child.tag == "WRB" and link != "complement":
        return None
    elif (
        child.dep in ("advmod", "npadvmod")
        and child.lower in words("connectives")
        and not child.child("npadvmod")
    ):
        return None
    else:
        prepositional = child.dep == "dative" and child.child("pobj")
        phrase = phrases.build(child, Role.OBLIQUE if prepositional else ROLES[child.dep])
    if child.i > verb.i or phrase.role not in (Role.OBLIQUE, Role.ADVERBIAL):
        early = (
            phrase.kind is Kind.ADVERB
            and verb.lemma == "be"
            and child.i == verb.i + 1
            and verb.children[-1].i > child.i + 1
        )
        return (
            phrase._replace(preverbal=True) if early and child.lower in words("negative_adverbs") else phrase
        )
    if phrase.kind is Kind.ADVERB and (subject is None or subject.i < child.i):
        return phrase._replace(preverbal=True)
    return phrase._replace(fronted=True)


def _form(verb: Token) -> str:
    if verb.dep == "advcl":
        return "purpose" if is_infinitive(verb) else "subordinate"
    if verb.subtree()[0].lower in words("question_words"):
        return "wh"
    if is_finite(verb) or verb.quoted:
        return "that"
    return (
        "small"
        if subject_of(verb)
        else "to"
        if is_infinitive(verb)
        else "ing"
        if verb.tag == "VBG"
        else "bare"
    )


def _fill_gap(parts: list[Phrase], noun: Phrase) -> list[Phrase]:
    """Put the noun back into its relative clause: "the ring that Tom stole" gives "Tom stole the ring"."""
    gap = next((part for part in parts if part.head.lemma in RELATIVE_PRONOUNS and not part.tail), None)
    if gap and gap.role is Role.SUBJECT:
        return [noun._replace(role=Role.SUBJECT) if part is gap else part for part in parts]
    rest = [part for part in parts if part is not gap]
    if gap and gap.marker:
        return [*rest, noun._replace(role=Role.OBLIQUE, marker=gap.marker)]
    if any(part.role is Role.OBJECT for part in rest):
        return parts
    place = sum(
        p.fronted or p.preverbal or p.role in (Role.SUBJECT, Role.RECIPIENT, Role.PARTICLE) for p in rest
    )
    return [*rest[:place], noun, *rest[place:]]


def _understood(verb: Token, link: str, parent: Clause | None, phrases: Phrases) -> Phrase | None:
    head = verb.head
    if head and verb.dep in ("acl", "relcl"):
        if head.head is None:  # a caption: "A man riding a horse."
            return phrases.build(head, Role.SUBJECT)
        return phrases.mention(head, Role.SUBJECT) if link == "participle" else None
    if parent is None or parent.subject is None or parent.subject.head.lemma == "there":
        return None
    if verb.dep == "xcomp" and parent.verb.lemma not in ("promise", "spend", "use", "take"):
        if controller := parent.find(Role.OBJECT):
            return definite(trim(controller))
    subject = parent.subject
    return trim(subject) if subject.monotone is Monotone.UP else subject


def _shorten(clause: Clause) -> Clause:
    """A subordinate clause is told on its own, and the main one without it where that keeps it true."""
    episodic = clause.tense is Tense.PAST or clause.progressive
    if clause.monotone is Monotone.NONE or clause.modal and clause.modal != "have to":
        return clause

    def separable(phrase: Phrase) -> bool:
        if "subordinate" not in phrase.types:
            return False
        opener = phrase.head.lemma.split()[0]
        if (
            opener in ("because", "although", "though", "so", "since", "while", "as")
            and clause.verb.lemma != "be"
        ):
            return not phrase.head.lemma.startswith("as though")
        return episodic and clause.monotone is Monotone.UP

    return clause._replace(phrases=tuple(phrase for phrase in clause.phrases if not separable(phrase)))
