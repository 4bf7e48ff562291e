"""The language model's perplexity on the sentences held out of its training text, and its speed.

python benchmarks/perplexity.py [STORIES]

STORIES is any file that `deerstalker generate --input` reads; its sentences are measured as well.
"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import kenlm

from generation.fluency import ANYWHERE, Fluency, load_model, tokenise
from generation.resources import Resources, corpus
from generation.stories import Row, read_stories


def report(name: str, sentences: list[list[str]], model: kenlm.Model) -> None:
    scores = [entry for tokens in sentences for entry in model.full_scores(" ".join(tokens))]
    known = [log for log, _, unknown in scores if not unknown]
    tokens = [token for sentence in sentences for token in (*sentence, "</s>")]
    alone = [list(model.full_scores(f"{ANYWHERE} {token}", bos=False, eos=False))[1][0] for token in tokens]
    figures = (perplexity([log for log, _, _ in scores]), perplexity(known), perplexity(alone))
    print(f"{name:12}{len(scores):8,}{1 - len(known) / len(scores):9.1%}", *(f"{x:11.1f}" for x in figures))


def perplexity(logs: list[float]) -> float:
    return float(10 ** (-sum(logs) / len(logs)))


def main() -> None:
    resources = Resources.at()
    resources.require()
    held_out = defaultdict(list)
    words: Counter[str] = Counter()
    for source, text in corpus.sentences(resources.nltk_data):
        if not (tokens := tokenise(text)):
            continue
        if corpus.held_out(tokens):
            held_out[source].append(tokens)
        else:
            words[source] += sum(token.isalpha() for token in tokens)
    print(f"Training words: {words.total():,} ({', '.join(f'{name} {n:,}' for name, n in words.items())})\n")

    model = load_model(resources.language_model)
    everything = [tokens for sentences in held_out.values() for tokens in sentences]
    print(f"{'':12}{'tokens':>8}{'unknown':>9}{'perplexity':>12}{'known only':>12}{'unigram':>12}")
    for name, sentences in {**held_out, "all held out": everything}.items():
        report(name, sentences, model)
    for path in map(Path, sys.argv[1:]):
        stories = (row.text for row in read_stories(path.open("rb"), path.name) if isinstance(row, Row))
        report("stories", [tokenise(text) for story in stories for text in corpus.split(story)], model)

    start = time.process_time()
    fluency = Fluency(resources.language_model)
    loaded = time.process_time()
    for tokens in everything:
        fluency.score(" ".join(tokens))
    each = (time.process_time() - loaded) / len(everything)
    print(f"\nLoading: {loaded - start:.2f} s. Scoring: {each * 1e6:.0f} µs a sentence (CPU time).")


if __name__ == "__main__":
    main()
