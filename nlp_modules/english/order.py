"""The word orders that English allows: moved adverbials, active and passive, the dative shift."""

from collections.abc import Iterator

from nlp_modules.english.data import words
from nlp_modules.english.grammar import is_quantified
from nlp_modules.english.valency import is_whole
from nlp_modules.lexicon import Lexicon
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role

CONCRETE = frozenset({"person", "animal", "thing", "text", "money", "building", "barrier", "plant"})
PERSONAL = frozenset({"person", "animal", "group"})
LONGEST_MOVED = 6
# In a passive these come before the agent.
EARLY = ("to", "from", "into")


def reorderings(clause: Clause, lexicon: Lexicon) -> Iterator[tuple[str, Clause]]:
    subject = clause.subject
    # Moving a phrase past a negation or a quantifier can change which has scope over which.
    if subject is None or clause.monotone is not Monotone.UP or is_quantified(subject):
        return
    yield from _moved_adverbials(clause, subject)
    if any(is_quantified(phrase) for phrase in clause.phrases if phrase.nominal):
        return
    if clause.fixed or _refers_back(clause):
        return
    yield from _active(clause, subject) if clause.passive else _passive(clause, subject, lexicon)
    yield from _dative_shift(clause)


def _refers_back(clause: Clause) -> bool:
    """Holds a pronoun that needs the word before it: "his" in "Tom sold his car"."""
    entities = [phrase.entity for phrase in clause.walk() if phrase.nominal]
    reflexive = any(phrase.head.lemma in words("reflexives") for phrase in clause.walk())
    return reflexive or len(set(entities)) < len(entities)


def _moved_adverbials(clause: Clause, subject: Phrase) -> Iterator[tuple[str, Clause]]:
    if fronted := [phrase for phrase in clause.phrases if phrase.fronted]:
        clausal = any(phrase.kind is Kind.VERBATIM or phrase.role is Role.CLAUSE for phrase in clause.walk())
        if (
            len(fronted) == 1
            and (fronted[0].marker or "time" in fronted[0].types)
            and not clausal
            and not _refers_back(clause)
        ):
            others = tuple(phrase for phrase in clause.phrases if not phrase.fronted)
            yield "adverbial last", clause._replace(phrases=(*others, fronted[0]._replace(fronted=False)))
        return
    for phrase in clause.phrases:
        if _sets_the_scene(phrase, clause) and all(part.entity != subject.entity for part in phrase.walk()):
            rest = clause.swap(phrase, None)
            if is_whole(rest):
                yield "adverbial first", rest._replace(phrases=(phrase._replace(fronted=True), *rest.phrases))


def _sets_the_scene(phrase: Phrase, clause: Clause) -> bool:
    if (
        phrase.fixed
        or (clause.verb.lemma == "be" and not clause.find(Role.COMPLEMENT))
        or not phrase.nominal
        or sum(1 for _ in phrase.walk()) > LONGEST_MOVED
    ):
        return False
    if "time" in phrase.types:
        if sum("time" in other.types for other in clause.phrases) > 1:
            return False
        return phrase.marker in words("movable_markers") or phrase.role is Role.ADVERBIAL
    # With these verbs a place is where something ends up, unless another phrase already says so.
    goal = clause.verb.lemma in words("needs_adverbial") and phrase is clause.find(Role.OBLIQUE)
    return phrase.marker in words("movable_markers") and bool(phrase.types & {"place", "event"}) and not goal


def _passive(clause: Clause, subject: Phrase, lexicon: Lexicon) -> Iterator[tuple[str, Clause]]:
    patient = clause.find(Role.OBJECT)
    if patient is None or patient.kind not in (Kind.NOUN, Kind.NAME) or not patient.types & CONCRETE:
        return
    if (
        clause.link == "participle"
        or clause.verb.lemma in words("no_passive")
        or clause.modal
        or (clause.perfect and clause.progressive)
    ):
        return
    if (
        (patient.fixed and not patient.modifiers)
        or patient.unsure
        or any(part.marker != "of" for part in patient.tail)
    ):
        return
    others = [phrase for phrase in clause.phrases if phrase is not subject and phrase is not patient]
    awkward = (Role.RECIPIENT, Role.CLAUSE, Role.COMPLEMENT)
    if any(p.role in awkward or p.marker == "by" or p.kind is Kind.VERBATIM for p in others):
        return
    if any(
        p.kind is Kind.ADVERB and p.role is Role.ADVERBIAL and not p.head.lemma.endswith("ly") for p in others
    ):
        return
    # Where the thing ends up cannot be parted from the verb by the agent: "was taken by the driver home".
    goals = (
        p for p in others if p.role is not Role.PARTICLE and "time" not in p.types and p.marker not in EARLY
    )
    if clause.verb.lemma in words("needs_adverbial") and any(goals):
        return
    if not lexicon.forms(clause.verb.lemma, "v").get("VBN") or not subject.nominal:
        return
    early = [phrase for phrase in others if phrase.role is Role.PARTICLE or phrase.marker in EARLY]
    late = [phrase for phrase in others if phrase not in early]
    new_subject = patient._replace(role=Role.SUBJECT)
    if subject.kind is Kind.PRONOUN:  # "was taken by me" is stilted
        return
    agent = subject._replace(role=Role.OBLIQUE, marker="by")
    yield "passive", clause._replace(phrases=(new_subject, *early, agent, *late), passive=True)


def _active(clause: Clause, subject: Phrase) -> Iterator[tuple[str, Clause]]:
    agent = next((p for p in clause.phrases if p.marker == "by" and p.types & (PERSONAL | {"vehicle"})), None)
    if agent is None or agent.unsure or clause.find(Role.OBJECT) or clause.find(Role.CLAUSE):
        return
    others = (phrase for phrase in clause.phrases if phrase is not subject and phrase is not agent)
    phrases = agent._replace(role=Role.SUBJECT, marker=""), subject._replace(role=Role.OBJECT), *others
    yield "active", clause._replace(phrases=phrases, passive=False)


def _dative_shift(clause: Clause) -> Iterator[tuple[str, Clause]]:
    thing, verb = clause.find(Role.OBJECT), clause.verb.lemma
    marker = "to" if verb in words("to_datives") else "for" if verb in words("for_datives") else ""
    if not marker or thing is None or thing.kind is not Kind.NOUN or not thing.types & CONCRETE or thing.tail:
        return
    if clause.find(Role.PARTICLE):
        return
    place = clause.phrases.index(thing)
    if recipient := clause.find(Role.RECIPIENT):
        moved = recipient._replace(role=Role.OBLIQUE, marker=marker)
        phrases = (*clause.phrases[: place + 1], moved, *clause.phrases[place + 1 :])
        yield "dative to preposition", clause._replace(phrases=phrases).swap(recipient, None)
    elif goal := next(
        (p for p in clause.phrases if p.marker == marker and "person" in p.types and not p.tail), None
    ):
        phrases = (
            *clause.phrases[:place],
            goal._replace(role=Role.RECIPIENT, marker=""),
            *clause.phrases[place:],
        )
        yield "double object", clause._replace(phrases=phrases).swap(goal, None)
