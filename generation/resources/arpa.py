"""Write an estimated model in the ARPA format, which KenLM reads."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from generation.resources.kneser_ney import START, Floats, Model

NEVER = -99


def write(model: Model, path: Path, *, frequency_history: str) -> None:
    """Write the model, with the words' relative frequencies as the bigrams after `frequency_history`."""
    sections = list(_sections(model))
    counts = np.maximum(model.orders[0].table.count, 1).astype(np.float64)
    counts[START] = 0
    sections[0].append(f"{NEVER}\t{frequency_history}\n")
    sections[1] += [
        f"{log:.5f}\t{frequency_history} {word}\n"
        for word, log in zip(model.words, _log(counts / counts.sum()), strict=True)
        if log != NEVER
    ]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        file.writelines(f"ngram {n}={len(lines)}\n" for n, lines in enumerate(sections, 1))
        for n, lines in enumerate(sections, 1):
            file.write(f"\n\\{n}-grams:\n")
            file.writelines(lines)
        file.write("\n\\end\\\n")


def _sections(model: Model) -> Iterator[list[str]]:
    histories = {0: ""}
    for order in model.orders:
        (rows,) = np.nonzero(order.kept)
        parts = zip(order.table.history[rows].tolist(), order.table.word[rows].tolist(), strict=True)
        texts = [histories[history] + model.words[word] for history, word in parts]
        entries = zip(_log(order.probability[rows]), texts, _log(order.backoff[rows]), strict=True)
        yield [
            f"{log:.5f}\t{text}\t{backoff:.5f}\n" if backoff else f"{log:.5f}\t{text}\n"
            for log, text, backoff in entries
        ]
        histories = {row: f"{text} " for row, text in zip(rows.tolist(), texts, strict=True)}


def _log(values: Floats) -> list[float]:
    logs: list[float] = np.log10(values, out=np.full(len(values), float(NEVER)), where=values > 0).tolist()
    return logs
