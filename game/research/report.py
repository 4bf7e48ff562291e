"""The research room as one HTML file, which needs no server and no network."""

import re
import threading
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files

from game.errors import Unavailable
from game.exporting.export import snapshot
from game.exporting.formats import Format
from game.exporting.selection import Selection
from game.research import listing
from game.research.filters import LARGEST_PAGE, SOURCES, Filters, Order, Scope
from game.research.sections import REPORT
from game.settings import Settings
from game.storage.database import Database, Tx
from game.templates import templates
from game.web import apart

MOST_ROWS = 5000
MOST_CHARACTERS = 5_000_000
"""Of the table's texts, so that long premises cannot make a file that no browser opens."""
POLICY = "default-src 'none'; img-src data:; font-src data:; style-src {style}; script-src {script}"

_STATIC = files("frontend") / "static"
_being_made = threading.Lock()


def report(database: Database, scope: Scope, licence: str) -> bytes:
    """From the snapshot that an export would take, so that their counts agree."""
    with snapshot(database, Format.JSONL, Selection(collections=scope.collection), licence) as export:
        tx, scope = export.tx, scope.checked(export.tx)
        values = {count: count(tx, scope) for count in {section.figures for section in REPORT}}
        filters = Filters(collection=scope.collection, order=Order.LABELLED, limit=LARGEST_PAGE)
        rows, total = list(_rows(tx, filters)), listing.total(tx, filters)
    style, script = _style(), (_STATIC / "js" / "report.js").read_text(encoding="utf-8")
    html = templates.get_template("research/report.html").render(
        sections=[(section.name, values[section.figures]) for section in REPORT],
        scope=scope,
        live=False,
        rows=rows,
        total=total,
        collections=sorted({name for pair in rows for name in pair["collections"]}),
        modules=sorted({name for pair in rows for name in pair["modules"]}),
        most_rows=MOST_ROWS,
        most_characters=MOST_CHARACTERS,
        sources=SOURCES,
        made=tx.now,
        licence=licence,
        style=style,
        script=script,
        policy=POLICY.format(style=_hash(style), script=_hash(script)),
    )
    return html.encode(errors="replace")


def made_apart(settings: Settings, scope: Scope) -> bytes:
    if not _being_made.acquire(blocking=False):
        raise Unavailable("A report is being made. Try again when it has finished.")
    try:
        return apart.called(settings.database_url, report, scope, settings.licence)
    finally:
        _being_made.release()


def _rows(tx: Tx, filters: Filters) -> Iterator[listing.Pair]:
    rows = characters = 0
    while True:
        found = listing.page(tx, filters)
        for pair in found.pairs:
            rows += 1
            characters += len(pair["premise"]) + len(pair["hypothesis"])
            if rows > MOST_ROWS or characters > MOST_CHARACTERS:
                return
            yield pair
        if found.next is None:
            return
        filters = filters.model_copy(update={"after": found.next})


def _style() -> str:
    """The pages' own style sheets, with their fonts and pictures inside."""

    def embedded(address: re.Match[str]) -> str:
        kind = "font/woff2" if address[1].endswith(".woff2") else "image/svg+xml"
        return f"url(data:{kind};base64,{b64encode((_STATIC / address[1]).read_bytes()).decode()})"

    sheets = (_STATIC / "css" / f"{name}.css" for name in ("base", "pages", "desk", "research"))
    style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    return re.sub(r"url\(\.\./([^)]+)\)", embedded, re.sub(r"@import .*", "", style))


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
