"""State an embedded clause as fact, and let its context decide the label.

"He managed to escape" entails "He escaped"; "He forgot to pay" contradicts "He paid"; "He hoped to win"
leaves "He won" open.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.module import Context, Module, Relation, Stage, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Monotone, Status

UNDECIDED_VERB = 0.86


@dataclass(frozen=True)
class Factuality(Module):
    name = "factuality"
    summary = "Watson weighs what is only claimed, wished or attempted against what is so."
    level = 3
    stage = Stage.EXTRACT
    starts_from = frozenset({Relation.FORWARD, Relation.ALTERNATION, Relation.INDEPENDENT})

    open_clauses: bool = setting(True, "Offer what is only wished, tried or supposed, as neutral.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        said = {word for phrase in clause.walk() for word in phrase.head.lemma.split()}
        # Out of its sentence, "was anywhere near" is no clause and "would win" no fact.
        leans = clause.modal or said & context.language.words("negative_polarity")
        if clause.ground and (leans or not context.language.is_whole(clause)):
            return
        if clause.status is Status.OPEN:
            yield from self._open(clause, context) if self.open_clauses else ()
            return
        if clause.ground:
            word = clause.ground.removeprefix("verb:")
            outcome = "happened" if clause.status is Status.ASSERTED else "did not happen"
            yield self.step(
                clause,
                Relation.EQUIVALENT,
                clause.ground,
                f"“{word}” shows that it {outcome}.",
                confidence=0.95,
            )
        if clause.status is Status.ASSERTED:
            yield from self._qualified(clause, context)

    def _open(self, clause: Clause, context: Context) -> Iterator[Step]:
        undecided = context.language.table("factuality")["undecided"]
        ground, _, verb = clause.ground.partition(":")
        confidence = (
            UNDECIDED_VERB * (verb in undecided["verb"].split()) if verb else undecided.get(ground, 0)
        )
        told = sum(other.verb.lemma == clause.verb.lemma for other in context.story.clauses) > 1
        if clause.subject is None or clause.subject.kind is Kind.PRONOUN:
            return
        if verb and clause.verb.lemma in context.language.words("stative_verbs") - {"be"}:
            return  # whoever wants to know does not know
        if not confidence or (told and clause.verb.lemma not in context.language.words("function_words")):
            return
        # Whatever the story goes on to say usually tells how a wish or an attempt turned out.
        if verb and any(
            later.status is Status.ASSERTED for later in context.story.clauses[clause.number + 1 :]
        ):
            return
        yield self.step(
            clause, Relation.EQUIVALENT, clause.ground, "The story leaves this open.", confidence=confidence
        )

    def _qualified(self, clause: Clause, context: Context) -> Iterator[Step]:
        language = context.language
        for phrase in clause.phrases:
            word = phrase.head.lemma
            if (
                word in language.words("near_misses")
                and phrase.preverbal
                and not (clause.negated or clause.modal)
            ):
                yield self.step(
                    clause.swap(phrase, None), Relation.ALTERNATION, word, "It came close, but no more."
                )
            elif word in language.table("factuality")["adverbs"]["undecided"].split():
                yield self.step(
                    clause.swap(phrase, None),
                    Relation.INDEPENDENT,
                    word,
                    "The story only says that it may be so.",
                )
            elif (
                phrase.conjunction == language.table("templates")["either"]
                and clause.monotone is Monotone.UP
                and phrase.nominal
            ):
                article = (
                    phrase.determiner.split()[-1:]
                    if len(phrase.determiner.split()) > 1 or phrase.conjuncts[0].determiner
                    else []
                )
                first = phrase._replace(conjuncts=(), determiner="".join(article))
                for member in (first, *phrase.conjuncts[:2]):
                    # Without "either", the second may be another name for the first.
                    if language.is_definite(member) and (
                        len(phrase.determiner.split()) > 1 or member.kind is Kind.NOUN
                    ):
                        one = member._replace(role=phrase.role, marker=phrase.marker)
                        yield self.step(
                            clause.swap(phrase, one), Relation.REVERSE, "or", "It may have been the other."
                        )
