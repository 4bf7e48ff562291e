"""Find what third-person pronouns refer to, and abstain when unsure."""

from nlp_modules.english.lexicon import types_of
from nlp_modules.english.tokens import Token
from nlp_modules.lexicon import Lexicon

THIRD_PERSON = frozenset("he him his she her it its they them their".split())


def resolve(tokens: list[Token], lexicon: Lexicon) -> dict[Token, Token | None]:
    """Each third-person pronoun, with the head of its antecedent or None."""
    links: dict[Token, Token | None] = {}
    for pronoun in (token for token in tokens if token.lower in THIRD_PERSON):
        wanted = types_of(pronoun, lexicon)
        plural = pronoun.lower.startswith("the")
        fitting = [
            noun
            for noun in tokens[: pronoun.i]
            if noun.is_noun
            and noun.dep in ("nsubj", "nsubjpass", "dobj")
            and (noun.tag.endswith("S") or bool(noun.child("conj"))) == plural
            and (plural or ("person" in wanted) == ("person" in types_of(noun, lexicon)))
            and len((wanted | types_of(noun, lexicon)) & {"male", "female"}) < 2
            and (pronoun.dep == "poss" or noun.head is not pronoun.head)
        ]
        links[pronoun] = fitting[0] if len({noun.lemma for noun in fitting}) == 1 else None
    return links
