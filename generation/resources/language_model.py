"""Build the KenLM model: choose the vocabulary, estimate, and write ARPA."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import chain
from pathlib import Path

from generation.fluency import ANYWHERE, tokenise
from generation.resources import arpa, corpus, kneser_ney
from generation.resources.progress import Bar

# An n-gram of each order is kept if it was seen this often. ARPA is parsed at every start, so size is time.
MIN_COUNTS = (1, 2, 2, 3, 3)
MIN_WORD_COUNT = 3
# A capitalised word this common is part of the language ("Monday", "Mr"), unless it is a first name.
COMMON = 100


def build(nltk_data: Path, target: Path, bar: Bar) -> None:
    bar.begin("estimating", total=4)
    texts = [text for _, text in corpus.sentences(nltk_data)]
    shared: dict[str, str] = {}  # one string a word, not one a token, which would take 300 MB
    tokenised = ([shared.setdefault(token, token) for token in tokenise(text)] for text in texts)
    training = [tokens for tokens in tokenised if tokens and not corpus.held_out(tokens)]
    bar.advance()
    lower_case = Counter(chain.from_iterable(map(re.compile(r"\b[a-z]+").findall, texts)))
    words = vocabulary(Counter(chain.from_iterable(training)), lower_case, _first_names(nltk_data))
    bar.advance()
    model = kneser_ney.estimate(training, words, MIN_COUNTS)
    bar.advance()
    arpa.write(model, target, frequency_history=ANYWHERE)
    bar.advance()


def vocabulary(counts: Counter[str], lower_case: Counter[str], first_names: Collection[str]) -> list[str]:
    """All but rare words and names. Those become <unk>, which so learns where a name can stand."""

    def is_name(word: str) -> bool:
        capitalised = word.isalpha() and lower_case[word] < counts[word] / 10
        return capitalised and (word in first_names or counts[word] < COMMON)

    return sorted(word for word, count in counts.items() if count >= MIN_WORD_COUNT and not is_name(word))


def _first_names(nltk_data: Path) -> set[str]:
    lists = (nltk_data / "corpora" / "names").glob("*male.txt")
    return {name for path in lists for name in path.read_text(encoding="utf-8").lower().split()}
