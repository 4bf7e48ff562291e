"""Where a clause's verb and phrases stand in the text. Only a drawing needs this, so it is not kept."""

from nlp_modules.english.phrases import SUBJECT_FORMS
from nlp_modules.english.tokens import AUXILIARIES, Token
from nlp_modules.story import Clause, Phrase, Span


def locate(clause: Clause, tokens: dict[int, Token]) -> list[Span | None]:
    """The verb, then each phrase; None for what was left unsaid. `tokens` are keyed by their offsets."""
    said = tokens.get(clause.verb.start)
    if said is None:  # a caption has no verb
        heads = (tokens.get(phrase.head.start) for phrase in clause.phrases)
        return [None, *(_span([head]) if head else None for head in heads)]
    verb = said.head if said.dep in AUXILIARIES and said.head else said  # "got lost"
    branches = [child.subtree() for child in verb.children if child.dep not in ("conj", "cc", "punct")]
    branches += [[verb]] * (verb is not said)
    found: list[Span | None] = [_span([said])]
    for phrase in clause.phrases:
        holding = [branch for branch in branches if any(_is_head(token, phrase) for token in branch)]
        if clause.understood and phrase is clause.subject:
            holding = []
        if holding:
            branches.remove(holding[0])
        found.append(_span(holding[0]) if holding else None)
    return found


def _is_head(token: Token, phrase: Phrase) -> bool:
    """A phrase that replaced a pronoun has its antecedent's offset."""
    if phrase.pronoun:
        return SUBJECT_FORMS.get(token.lower) == phrase.pronoun and token.dep != "poss"
    return token.start == phrase.head.start


def _span(branch: list[Token]) -> Span:
    words = [token for token in branch if token.is_word] or branch
    return Span(words[0].start, words[-1].end)
