"""Precision, coverage and speed of pronoun resolution: python benchmarks/pronouns.py GOLD.jsonl

A line of the gold file has `id` (document-sentence-offset), `text`, `pronoun_start` and `antecedents`,
the spans of the entity's mentions. An answer is right when its head word lies inside one of them.
Every other document, in order of name, is in the half that the rules were developed on.
"""

import argparse
import json
from pathlib import Path
from time import perf_counter
from typing import Any

from generation import Watson
from nlp_modules.english.anaphora import resolve
from nlp_modules.english.english import English
from nlp_modules.english.tokens import Token

Row = dict[str, Any]


def document(row: Row) -> str:
    return str(row["id"]).rsplit("-", 2)[0]


def report(name: str, rows: list[Row], answers: dict[tuple[str, int], Token | None]) -> None:
    outcomes = [
        any(span["start"] <= noun.start and noun.end <= span["end"] for span in row["antecedents"])
        for row in rows
        if (noun := answers.get((row["text"], row["pronoun_start"])))
    ]
    precision, coverage = sum(outcomes) / max(len(outcomes), 1), len(outcomes) / max(len(rows), 1)
    print(f"{name:9} precision {precision:.3f} at coverage {coverage:.3f} on {len(rows)} pronouns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("gold", type=Path)
    gold = parser.parse_args().gold
    if not gold.exists():
        print(f"Skipped: there is no gold file at {gold}.")
        return
    rows = [json.loads(line) for line in gold.read_text(encoding="utf-8").splitlines()]
    english = Watson.load().language
    assert isinstance(english, English)
    parsed = {text: english.parser.parse(text) for text in {row["text"] for row in rows}}
    answers = {
        (text, pronoun.start): noun
        for text, tokens in parsed.items()
        for pronoun, noun in resolve(tokens, english.lexicon).items()
    }
    tuning = set(sorted(set(map(document, rows)))[::2])
    report("tuning", [row for row in rows if document(row) in tuning], answers)
    report("held out", [row for row in rows if document(row) not in tuning], answers)
    report("whole", rows, answers)

    start = perf_counter()
    for tokens in parsed.values():
        resolve(tokens, english.lexicon)
    print(
        f"{(perf_counter() - start) * 1e6 / sum(map(len, parsed.values())):.1f} µs a token, with warm caches"
    )


if __name__ == "__main__":
    main()
