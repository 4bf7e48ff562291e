"""Rules from WordNet's links between verbs: to snore entails to sleep, and to detonate causes to explode."""

from collections.abc import Iterator

from nlp_modules.english.data import table
from nlp_modules.english.derive.verbs import Derived, Verbs, conclusions, is_excepted

POINTERS = {"entails": "*", "causes": ">"}


def rules(verbs: Verbs) -> Iterator[Derived]:
    for meaning in table("derivations")["wordnet"]:
        for target in meaning["targets"].split():
            links = {(POINTERS[meaning["link"]], sense.offset) for sense in verbs.senses(target)}
            source, said = f"wordnet-{meaning['link']}-{target}", conclusions(meaning, target=target)
            for synset in (one for one in verbs.synsets.values() if not links.isdisjoint(one.links)):
                for verb in synset.words:
                    if verbs.is_wanted(verb, synset) and not is_excepted(verb, meaning):
                        yield Derived(source, verb, verbs.name(synset), meaning["when"], said)
