"""Compile WordNet, VerbNet, inflections and word frequencies into the tables that `Lexicon` reads.

NLTK's readers take seconds to load, so they run once, at set-up.
"""

import json
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

VERSION = 4

Rows = Iterator[tuple[str, Any]]

LATIN_SCRIPT = [
    "ca",
    "cs",
    "da",
    "de",
    "es",
    "fi",
    "fr",
    "hu",
    "id",
    "it",
    "lt",
    "lv",
    "nb",
    "nl",
    "pl",
    "pt",
    "ro",
    "sh",
    "sk",
    "sl",
    "sv",
    "tr",
    "vi",
]
INFLECTED = {"n": ("NNS",), "v": ("VBD", "VBN", "VBG", "VBZ")}
# Where lemminflect lacks the everyday form, or does not put it first.
PREFERRED = {
    ("person", "NNS"): ["people"],
    ("fish", "NNS"): ["fish"],
    ("ox", "NNS"): ["oxen"],
    ("brother", "NNS"): ["brothers"],
    ("get", "VBN"): ["got"],
    ("wake", "VBN"): ["woken"],
    ("light", "VBN"): ["lit"],
    ("lie", "VBN"): ["lain"],
    ("quit", "VBN"): ["quit"],
    ("smell", "VBN"): ["smelled"],
    ("hang", "VBN"): ["hung", "hanged"],
    ("sneak", "VBD"): ["sneaked", "snuck"],
}


def compile_lexicon(nltk_data: Path, target: Path) -> None:
    import nltk
    from nltk.corpus import names, wordnet
    from nltk.corpus.reader import VerbnetCorpusReader

    nltk.data.path.insert(0, str(nltk_data))
    target.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the other languages' wordnets, which are not kept
        counts = _sense_counts(wordnet)
        synsets = list(wordnet.all_synsets())
        _write(target / "senses.tsv", _senses(synsets, counts))
        _write(target / "words.tsv", _words(wordnet))
        _write(target / "forms.tsv", _forms(wordnet))
    verbnet = VerbnetCorpusReader(nltk.data.find("corpora/verbnet3"), r".*\.xml")
    _write(target / "classes.tsv", _verb_classes(verbnet))
    _write(target / "names.tsv", _first_names(names))
    _write(target / "frequencies.tsv", _frequencies())


def _write(path: Path, rows: Iterable[tuple[str, Any]]) -> None:
    with path.open("w", encoding="utf-8") as table:
        table.writelines(f"{key}\t{json.dumps(value, separators=(',', ':'))}\n" for key, value in rows)


def _spelling(lemma: Any) -> str:
    return str(lemma.name()).replace("_", " ")


def _sense_counts(wordnet: Any) -> dict[str, int]:
    """SemCor's counts in one pass; `Lemma.count` searches the file on every call."""
    with wordnet.open("cntlist.rev") as lines:
        return {key: int(count) for key, _, count in map(str.split, lines)}


def _senses(synsets: list[Any], counts: dict[str, int]) -> Rows:
    """One row a synset, in the order of the fields of `Sense`."""

    def names(related: list[Any]) -> list[str]:
        return sorted(synset.name() for synset in related)

    for synset in synsets:
        lemmas = synset.lemmas()
        yield (
            synset.name(),
            [
                {_spelling(lemma): counts.get(lemma.key(), 0) for lemma in lemmas},
                synset.lexname(),
                synset.definition(),
                names(synset.hypernyms() + synset.instance_hypernyms()),
                names(synset.hyponyms()),
                bool(synset.instance_hypernyms()),
                {_spelling(one): _spelling(one.antonyms()[0]) for one in lemmas if one.antonyms()},
                {_spelling(one): one.frame_ids() for one in lemmas if one.frame_ids()},
                names(synset.usage_domains() + [d for one in lemmas for d in one.usage_domains()]),
                sorted({_spelling(d) for one in lemmas for d in one.derivationally_related_forms()}),
            ],
        )


def _words(wordnet: Any) -> Rows:
    """The synsets of each word, commonest first."""
    for pos in "nvar":
        for name in wordnet.all_lemma_names(pos):
            synsets = dict.fromkeys(lemma.synset().name() for lemma in wordnet.lemmas(name, pos))
            yield f"{name.replace('_', ' ')}.{pos}", list(synsets)


def _forms(wordnet: Any) -> Rows:
    """Each lemma's inflected forms, the usual spelling first, and each form's lemma."""
    from lemminflect import getAllInflections, getAllInflectionsOOV
    from wordfreq import zipf_frequency

    for pos, upos in (("n", "NOUN"), ("v", "VERB")):
        for lemma in wordnet.all_lemma_names(pos):
            if not lemma.isalpha() or zipf_frequency(lemma, "en") < (2.0 if pos == "n" else 1.0):
                continue
            forms = getAllInflections(lemma, upos)
            if INFLECTED[pos][0] not in forms and (pos == "v" or not forms):
                forms = getAllInflectionsOOV(lemma, upos)
            if "VBD" in forms:
                forms.setdefault("VBN", forms["VBD"])
            kept = {
                tag: list(dict.fromkeys([*PREFERRED.get((lemma, tag), ()), *forms[tag]]))
                for tag in INFLECTED[pos]
                if tag in forms
            }
            yield f"{lemma}.{pos}", kept
            for form in sorted({form for spellings in kept.values() for form in spellings} - {lemma}):
                yield f"{form}.{'NNS' if pos == 'n' else 'VB'}", lemma


def _verb_classes(verbnet: Any) -> Rows:
    """Each verb's VerbNet classes, with the syntactic frames that each allows it."""
    classes: dict[str, dict[str, Any]] = defaultdict(dict)

    def visit(node: Any, top: str, inherited: list[str]) -> None:
        frames = inherited + [one.get("primary") for one in node.findall("FRAMES/FRAME/DESCRIPTION")]
        for member in node.findall("MEMBERS/MEMBER"):
            classes[member.get("name").replace("_", " ")][top] = frames
        for subclass in node.findall("SUBCLASSES/VNSUBCLASS"):
            visit(subclass, top, frames)

    for file in verbnet.fileids():
        root = verbnet.xml(file)
        visit(root, root.get("ID"), [])
    yield from classes.items()


def _first_names(names: Any) -> Rows:
    male, female = (set(names.words(f"{gender}.txt")) for gender in ("male", "female"))
    for name in sorted(male | female):
        yield name.strip().lower(), "" if name in male & female else "male" if name in male else "female"


def _frequencies() -> Rows:
    """Each word's Zipf frequency, and whether it is far commoner in another language."""
    from wordfreq import freq_to_zipf, get_frequency_dict

    def zipfs(language: str, floor: float, wordlist: str) -> dict[str, float]:
        table = get_frequency_dict(language, wordlist)
        return {word: zipf for word, share in table.items() if (zipf := freq_to_zipf(share)) >= floor}

    english = zipfs("en", 2.0, "large")
    foreign = {
        word
        for language in LATIN_SCRIPT
        for word, zipf in zipfs(language, 4.3, "small").items()
        if english.get(word, 0) < min(zipf - 1.2, 5.0)
    }
    for word in sorted(english.keys() | foreign):
        if word.isalpha():
            yield word, [round(english.get(word, 0), 2), word in foreign]
