"""The one list of formats. Writers are named, not imported, so that the command line starts quickly."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    SNLI = "snli"
    GLUE = "glue"
    RTE_XML = "rte-xml"
    HF = "hf"
    JUDGMENTS = "judgments"
    SCENES = "scenes"
    RATINGS = "ratings"
    IMPLICATIONS = "implications"


class Labels(StrEnum):
    THREE_WAY = "three-way"
    TWO_WAY = "two-way"


class Holds(Enum):
    RECORDS = auto()
    """Pairs with their status, so that nonsense and withheld pairs can be told from the rest."""
    EXAMPLES = auto()
    """Pairs with a bare label, for training and publishing."""
    VOTES = auto()
    REPLIES = auto()
    """The answers of a short round, and no pairs."""


class Spec(NamedTuple):
    title: str
    writer: str
    """A function in this package that takes an `Export` and yields bytes."""
    file_name: str
    media_type: str
    holds: Holds
    suffixes: tuple[str, ...] = ()
    """Of a path that suits this format. The first format that a suffix suits is the one it asks for."""
    labels: tuple[Labels | None, ...] = (None, *Labels)
    """Those it can hold, the default first. None is each label as it is stored."""
    csv_writer: str | None = None
    """For a format of JSON Lines that may be written to a .csv file as well."""


_JSON_LINES, _TWO_WAY = "application/jsonl", (Labels.TWO_WAY,)
_LINES = (".jsonl", ".ndjson", ".json")

SPECS = {
    Format.JSONL: Spec(
        "JSON Lines, with full provenance",
        "writers:jsonl",
        "pairs.jsonl",
        _JSON_LINES,
        Holds.RECORDS,
        _LINES,
    ),
    Format.CSV: Spec(
        "CSV, for spreadsheets", "writers:csv_rows", "pairs.csv", "text/csv", Holds.RECORDS, (".csv",)
    ),
    Format.SNLI: Spec(
        "SNLI", "writers:snli", "snli.jsonl", _JSON_LINES, Holds.EXAMPLES, _LINES, tuple(Labels)
    ),
    Format.GLUE: Spec(
        "GLUE RTE",
        "writers:glue",
        "rte.tsv",
        "text/tab-separated-values",
        Holds.EXAMPLES,
        (".tsv",),
        _TWO_WAY,
    ),
    Format.RTE_XML: Spec(
        "PASCAL RTE XML", "writers:rte_xml", "rte.xml", "application/xml", Holds.EXAMPLES, (".xml",), _TWO_WAY
    ),
    Format.HF: Spec(
        "Hugging Face folder",
        "hub:zipped",
        "dataset.zip",
        "application/zip",
        Holds.EXAMPLES,
        (".zip",),
        tuple(Labels),
    ),
    Format.JUDGMENTS: Spec(
        "Raw judgments, under pseudonyms",
        "writers:judgment_lines",
        "judgments.jsonl",
        _JSON_LINES,
        Holds.VOTES,
        (*_LINES, ".csv"),
        csv_writer="writers:judgment_rows",
    ),
    **{
        form: Spec(
            title,
            "rounds:lines",
            f"{form}.jsonl",
            _JSON_LINES,
            Holds.REPLIES,
            (*_LINES, ".csv"),
            csv_writer="rounds:rows",
        )
        for form, title in (
            (Format.SCENES, "Scenes, with their candidates and votes"),
            (Format.RATINGS, "Ratings of word senses"),
            (Format.IMPLICATIONS, "Implications between glosses"),
        )
    },
}
