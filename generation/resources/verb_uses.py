"""Read from a corpus how each verb is used: its frame, its fillers and, where tagged, its sense."""

import html
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import nltk
import spacy
from spacy.tokens import Doc

from generation.resources import corpus
from nlp_modules.english.usage import use_in_tree
from nlp_modules.lexicon import Lexicon
from nlp_modules.words.lexical_sets import Use

# Short sentences parse best, and give the most verbs for the time spent.
LONGEST = 24
PLAIN_SOURCES = ("framenet", "gutenberg", "masc")
_SEMCOR_TOKEN = re.compile(r"<(?:wf|punc)([^>]*)>([^<]*)<")
_SEMCOR_VERB = re.compile(r'lemma="([a-z]+)" wnsn="[1-9]\d*" lexsn="(2:[\d:]+)"')


class Sentence(NamedTuple):
    text: str
    source: str
    senses: Mapping[int | str, str]
    """The senses of its verbs, each under the verb's offset or, in a dictionary's example, its lemma."""


class Sighting(NamedTuple):
    use: Use
    sense: str
    """Empty where the corpus has no tag."""
    source: str


def tagged(nltk_data: Path) -> Iterator[Sentence]:
    """WordNet's examples of verbs, and SemCor."""
    nltk.data.path.insert(0, str(nltk_data))
    wordnet = nltk.corpus.wordnet
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the other languages' wordnets, which are not kept
        wordnet.ensure_loaded()
    yield from _examples(wordnet)
    yield from _semcor(nltk_data, wordnet)


def _semcor(nltk_data: Path, wordnet: Any) -> Iterator[Sentence]:
    names = {one.key(): synset.name() for synset in wordnet.all_synsets("v") for one in synset.lemmas()}
    for path in sorted((nltk_data / "corpora" / "semcor").glob("*/tagfiles/*.xml")):
        for sentence in path.read_text(encoding="utf-8").split("</s>"):
            text = ""
            senses: dict[int | str, str] = {}
            for tags, word in _SEMCOR_TOKEN.findall(sentence):
                if (verb := _SEMCOR_VERB.search(tags)) and (name := names.get(f"{verb[1]}%{verb[2]}")):
                    senses[len(text)] = name
                text += html.unescape(word).replace("_", " ").replace("``", '"').replace("''", '"') + " "
            if senses:
                yield Sentence(text.strip(), f"semcor/{path.stem}", senses)


def _examples(wordnet: Any) -> Iterator[Sentence]:
    for synset in wordnet.all_synsets("v"):
        for text in synset.examples():
            yield Sentence(text, "wordnet", dict.fromkeys(synset.lemma_names(), synset.name()))


def plain(nltk_data: Path) -> Iterator[Sentence]:
    for source, text in corpus.sentences(nltk_data):
        if source in PLAIN_SOURCES and 2 <= text.count(" ") < LONGEST:
            yield Sentence(text, source, {})


def parse(sentences: Iterable[Sentence], parser: Path) -> Iterator[tuple[Sentence, Doc]]:
    nlp = spacy.load(parser, exclude=["senter"], disable=["ner"])
    find_names = nlp.get_pipe("ner")
    for doc, sentence in nlp.pipe(((one.text, one) for one in sentences), as_tuples=True, batch_size=128):
        # Finding names doubles the time, so it is done only where one fills a slot.
        named = any(t.tag_.startswith("NNP") and t.dep_ in ("nsubj", "nsubjpass", "dobj") for t in doc)
        yield sentence, find_names(doc) if named else doc


def sightings(parsed: Iterable[tuple[Sentence, Doc]], lexicon: Lexicon) -> Iterator[Sighting]:
    for sentence, doc in parsed:
        for token in doc:
            if token.pos_ != "VERB" or not lexicon.knows(verb := token.lemma_.lower(), "v"):
                continue
            sense = sentence.senses.get(token.idx) or sentence.senses.get(verb, "")
            known = sense if sense and verb in lexicon.sense(sense).words else ""
            yield Sighting(use_in_tree(token, lexicon), known, sentence.source)
