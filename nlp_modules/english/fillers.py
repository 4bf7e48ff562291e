"""What fills the slots of a story's verbs, and how far the members of a lexical set lie from its centre."""

from collections.abc import Mapping

from nlp_modules.english.senses import Vectors, centroid, distance
from nlp_modules.english.usage import use_in_clause
from nlp_modules.lexicon import Lexicon
from nlp_modules.story import Story
from nlp_modules.words.lexical_sets import Filler, Filling

# The long tail of a set is mostly the parser's mistakes.
MOST_FILLERS = 150


def fillings(story: Story, lexicon: Lexicon, vectors: Vectors) -> list[Filling]:
    """As in the corpus, a name gives only its type, and a word that no dictionary has gives nothing."""
    uses = (use_in_clause(clause) for clause in story.clauses if not clause.doubt)
    found = {
        (use.verb, slot, word)
        for use in uses
        if use.verb != "be" and lexicon.knows(use.verb, "v")
        for slot, word in use.fillers.items()
        if word.startswith("<") or lexicon.senses(word, "n")
    }
    return [Filling(verb, slot, word, vectors(word)) for verb, slot, word in sorted(found)]


def measured(words: Mapping[str, int], vectors: Vectors) -> list[Filler]:
    """The commonest first. The centroid weighs each by its frequency."""
    kept = dict(sorted(words.items(), key=lambda pair: (-pair[1], pair[0]))[:MOST_FILLERS])
    centre = centroid(kept, vectors)
    distances = (distance(word, centre, vectors) for word in kept)
    return [
        Filler(word, kept[word], far and round(far, 2)) for word, far in zip(kept, distances, strict=True)
    ]
