"""Cut a story into the pieces that the workbench marks. It is done here, where an offset is a code point."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from generation.workings import Part, Reading
from nlp_modules.story import Pronoun, Span

T = TypeVar("T")


class Mention(NamedTuple):
    group: int
    """Shared by an antecedent and its pronouns, from 1; 0 for a pronoun on which Watson abstains."""
    is_pronoun: bool
    antecedent: str


def mentions(text: str, pronouns: Sequence[Pronoun]) -> Iterator[tuple[str, Mention | None]]:
    """The whole text, with its pronouns and their antecedents picked out."""
    antecedents = sorted({antecedent for _, antecedent in pronouns if antecedent})
    groups = {antecedent: number for number, antecedent in enumerate(antecedents, 1)}
    marks = {span: Mention(number, False, "") for span, number in groups.items()}
    for span, noun in pronouns:
        marks[span] = (
            Mention(groups[noun], True, text[noun.start : noun.end]) if noun else Mention(0, True, "")
        )
    return _pieces(text, marks, Span(0, len(text)))


def phrases(text: str, clause: Reading) -> Iterator[tuple[str, Part | None]]:
    """What the clause leaves unsaid, as empty pieces, and then its stretch of the text."""
    yield from (("", part) for part in clause.parts if part.span is None)
    if marks := {part.span: part for part in clause.parts if part.span}:
        yield from _pieces(text, marks, Span(min(marks).start, max(span.end for span in marks)))


def _pieces(text: str, marks: Mapping[Span, T], within: Span) -> Iterator[tuple[str, T | None]]:
    spans, place = sorted(marks), within.start
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        # A phrase may be broken up by the next: "a man came who limped".
        end = min(span.end, following.start) if following else span.end
        if place < span.start:
            yield text[place : span.start], None
        yield text[span.start : end], marks[span]
        place = end
    if place < within.end:
        yield text[place : within.end], None
