"""Write what each verb of WordNet entails or causes: python -m nlp_modules.english.derive.links NLTK_DATA"""

import argparse
import json
from pathlib import Path

from nlp_modules.english.derive.verbs import Verbs
from nlp_modules.english.derive.wordnet import POINTERS
from nlp_modules.english.scenes.sources import VERB_LINKS


def links(nltk_data: Path) -> str:
    """In the form that `Table` reads."""
    verbs = Verbs(nltk_data / "corpora" / "wordnet")
    linked = {
        verbs.name(synset): [
            verbs.name(verbs.synsets[to]) for kind, to in synset.links if kind in POINTERS.values()
        ]
        for synset in verbs.synsets.values()
    }
    return "".join(f"{name}\t{json.dumps(others)}\n" for name, others in sorted(linked.items()) if others)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m nlp_modules.english.derive.links", description=__doc__)
    parser.add_argument("nltk_data", type=Path, help="the folder that holds NLTK's corpora")
    VERB_LINKS.write_text(links(parser.parse_args().nltk_data), encoding="utf-8")
