"""Which write-ins are not put to other players, though each of their words may be harmless in a story."""

from nlp_modules.english.data import words
from nlp_modules.english.scenes.actions import listed
from nlp_modules.lexicon import Lexicon, Pos


def is_unfit(typed: list[str], key: str, lexicon: Lexicon) -> bool:
    def lemmas(said: list[str]) -> set[str | None]:
        return {form for word in said for form in (word, lexicon.verb_of(word), lexicon.noun_of(word))}

    verb, *rest = said = key.split()
    # An ordinary word such as "fairy" is an insult only where it is kept.
    if lemmas([*typed, *said]) & listed("unfit") or lemmas(said) & words("offensive"):
        return True
    if verb in listed("linking_verbs") and lemmas(rest[:2]) & listed("labels"):
        return True
    own = [word for word in rest if word not in listed("placeholders")]
    entries: list[tuple[str, Pos]] = [(verb, "v"), (" ".join([verb, *own]), "v")]
    entries += [(lexicon.noun_of(word) or word, "n") for word in own]
    entries += [(word, "a") for word in own]
    usual = (sense for entry in entries for sense, _ in lexicon.senses(*entry)[:1])
    return any(listed("unfit_senses") & {*sense.usage, *lexicon.ancestors(sense.name)} for sense in usual)
