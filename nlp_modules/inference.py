"""Steps from a book of rules, for the modules that have one."""

from collections.abc import Iterator

from nlp_modules.language import Consequence
from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.story import Clause

# The relation, how far readers go along with it, and the reason given to the player.
OUTCOMES = {
    Consequence.EQUALITY: (Relation.FORWARD, 1.0, "That is the same event, told another way."),
    Consequence.PARAPHRASE: (Relation.FORWARD, 0.95, "That is the same thing in other words."),
    Consequence.EFFECT: (Relation.FORWARD, 1.0, "That is what comes of it."),
    Consequence.PRECONDITION: (Relation.FORWARD, 1.0, "It could not have happened otherwise."),
    Consequence.EXCLUDES: (Relation.ALTERNATION, 0.97, "The two cannot both be true."),
    Consequence.GUESS: (Relation.INDEPENDENT, 0.97, "That often goes with it, but need not."),
}


def infer(
    module: Module, book: str, clause: Clause, context: Context, *, guesses: bool = True
) -> Iterator[Step]:
    for inference in context.language.infer(book, clause, context.own_rules):
        relation, weight, reason = OUTCOMES[inference.consequence]
        if inference.consequence is Consequence.GUESS and not guesses:
            continue
        if relation is Relation.FORWARD or not _is_told(inference.clause, clause, context):
            rule = f"{inference.rule} ({inference.consequence})"
            yield module.step(
                inference.clause, relation, rule, reason, confidence=inference.confidence * weight
            )


def _is_told(inferred: Clause, source: Clause, context: Context) -> bool:
    """If the story uses the conclusion's own words elsewhere, it may well settle the matter otherwise."""
    heads = (inferred.verb, *(phrase.head for phrase in inferred.walk()))
    new = {word for head in heads if not head.original for word in head.lemma.split()}
    new -= (
        context.language.words("function_words") | context.language.words("light_words") | {source.verb.lemma}
    )
    return not new.isdisjoint(context.story.lemmas)
