"""Fill in what a clause leaves unsaid: an understood subject, or the noun of a relative clause."""

from nlp_modules.english.grammar import definite, trim
from nlp_modules.english.phrases import Phrases
from nlp_modules.english.tokens import Token
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role, Word

RELATIVE_PRONOUNS = ("who", "whom", "which", "that")
BEFORE_OBJECT = (Role.SUBJECT, Role.RECIPIENT, Role.PARTICLE)
NARRATOR = Phrase(Role.SUBJECT, Kind.PRONOUN, Word.new("i"), types=frozenset({"person"}))


def fill_relative(parts: list[Phrase], noun: Phrase) -> list[Phrase]:
    """'The ring that Tom stole' gives 'Tom stole the ring'."""
    gap = next((part for part in parts if part.head.lemma in RELATIVE_PRONOUNS and not part.tail), None)
    if gap and gap.role is Role.SUBJECT:
        return [noun._replace(role=Role.SUBJECT) if part is gap else part for part in parts]
    rest = [part for part in parts if part is not gap]
    if gap and gap.marker:
        return [*rest, noun._replace(role=Role.OBLIQUE, marker=gap.marker)]
    if any(part.role is Role.OBJECT for part in rest):
        return parts
    place = sum(part.fronted or part.preverbal or part.role in BEFORE_OBJECT for part in rest)
    return [*rest[:place], noun, *rest[place:]]


def understood_subject(verb: Token, link: str, parent: Clause | None, phrases: Phrases) -> Phrase | None:
    head = verb.head
    if opens_diary(verb):
        return NARRATOR
    if head is None:
        return None
    if verb.dep in ("acl", "relcl"):
        if head.head is None:  # a caption: "A man riding a horse."
            return phrases.build(head, Role.SUBJECT)
        return phrases.mention(head, Role.SUBJECT) if link == "participle" else None
    subject = parent.subject if parent else None
    if parent is None or subject is None or subject.head.lemma == "there":
        return None
    controller = parent.find(Role.OBJECT)
    if controller and verb.dep == "xcomp" and parent.verb.lemma not in ("promise", "spend", "use", "take"):
        return definite(trim(controller))
    if controller and link == "for":  # "He thanked her for coming."
        return None
    return trim(subject) if subject.monotone is Monotone.UP else subject


def opens_diary(verb: Token) -> bool:
    """A story told as in a diary leaves out its "I": "Just went to the gym"."""
    lead = [child for child in verb.children if child.i < verb.i and child.dep in ("advmod", "intj")]
    return verb.tag == "VBD" and verb.i == len(lead) and verb.dep in ("ROOT", "ccomp")
