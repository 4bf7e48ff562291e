"""Which sense a word has in its clause."""

from nlp_modules.lexicon import Lexicon
from nlp_modules.story import Clause


def verb_shares(clause: Clause, lexicon: Lexicon) -> dict[str, float]:
    return {sense.name: share for sense, share in lexicon.senses(clause.verb.lemma, "v")}
