"""Which write-ins are not put to other players, though each of their words may be harmless in a story."""

from nlp_modules.english.data import words
from nlp_modules.english.scenes.actions import listed
from nlp_modules.english.spelling import RARE
from nlp_modules.lexicon import Lexicon, Pos


def is_unfit(typed: list[str], key: str, lexicon: Lexicon) -> bool:
    def lemmas(said: list[str]) -> set[str | None]:
        return {form for word in said for form in (word, lexicon.verb_of(word), lexicon.noun_of(word))}

    verb, *rest = said = key.split()
    # An ordinary word such as "fairy" is an insult only where it is kept.
    if lemmas([*typed, *said]) & listed("unfit") or lemmas(said) & words("offensive"):
        return True
    own = [word for word in rest if word not in listed("placeholders")]
    entries: list[tuple[str, Pos]] = [(verb, "v"), (" ".join([verb, *own]), "v")]
    entries += [(lexicon.noun_of(word) or word, "a" if verb == "be" else "n") for word in own[-1:]]
    usual = (sense for entry in entries for sense, _ in lexicon.senses(*entry)[:1])
    return any(listed("unfit_senses") & {*sense.usage, *lexicon.ancestors(sense.name)} for sense in usual)


def is_condition(word: str, lexicon: Lexicon) -> bool:
    """Whether an adjective tells how someone is just now ("wet", "jealous"), and is no label for a person."""
    if word in listed("conditions"):
        return True
    senses = lexicon.senses(word, "a")
    if not senses or lexicon.zipf(word) < RARE or not word.isalpha():
        return False
    if verb := word.endswith("ed") and lexicon.verb_of(word):  # "is amazed", but not "is arrested"
        return lexicon.uses(word, "a") >= lexicon.uses(verb, "v") / 4
    nouns = (sense for noun in senses[0][0].derived for sense, _ in lexicon.senses(noun, "n")[:1])
    return any(noun.domain in ("noun.feeling", "noun.state") for noun in nouns)
