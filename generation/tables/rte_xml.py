"""PASCAL RTE XML. A pair's attributes and its children `t` and `h` are its cells."""

from functools import partial
from itertools import chain
from typing import TextIO
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from generation.tables.lines import fault, not_in
from generation.tables.rows import MAX_ROW, BadRow, Columns, Entries, Entry, InputError

DEEPEST = 20
CHUNK = 16_384


class _Pairs(ContentHandler):
    def __init__(self, parser: DefusedExpatParser, columns: Columns, above: int) -> None:
        self.parser, self.columns, self.above = parser, columns, above
        self.done: list[Entry | BadRow] = []
        self.open: list[str] = []
        self.cells: dict[str, str] = {}
        self.line = self.size = self.unheard = 0

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self.open.append(name.lower())
        self.unheard = 0
        if len(self.open) > DEEPEST:
            raise SAXParseException(f"elements are nested over {DEEPEST} deep", None, self.parser)
        if self.open[-1] == "pair":
            self.cells, self.size = dict(attrs.items()), 0
            self.line = self.above + self.parser.getLineNumber()

    def characters(self, content: str) -> None:
        self.unheard = 0
        if "pair" in self.open[:-1] and self.size <= MAX_ROW:
            child = self.open[self.open.index("pair") + 1]
            self.cells[child] = self.cells.get(child, "") + content
            self.size += len(content)

    def endElement(self, name: str) -> None:
        if self.open.pop() == "pair":
            cells = dict(zip(self.columns.name(self.cells), map(str.strip, self.cells.values()), strict=True))
            reason = fault("".join(self.cells.values()), "")
            self.done.append(BadRow(self.line, reason) if reason else Entry(self.line, cells))


def pairs(first: tuple[int, str], text: TextIO, columns: Columns, name: str, encoding: str) -> Entries:
    # The corpora name a DTD, which is let pass and never fetched. Entities are refused.
    parser = DefusedExpatParser(forbid_entities=True, forbid_external=False)
    found = _Pairs(parser, columns, above=first[0] - 1)
    parser.setContentHandler(found)
    parser.external_entity_ref = lambda *_: 1
    try:
        for chunk in chain([first[1].lstrip()], iter(partial(text.read, CHUNK), "")):
            found.unheard += len(chunk)
            parser.feed(chunk)
            if found.unheard > MAX_ROW:
                raise SAXParseException(f"a tag is over {MAX_ROW:,} characters long", None, parser)
            yield from found.done
            found.done.clear()
        parser.close()
        yield from found.done
    except SAXParseException as error:
        line = found.above + (error.getLineNumber() or 1)
        raise InputError(f"{name} cannot be read as XML at line {line}: {error.getMessage()}.") from error
    except DefusedXmlException as error:
        raise InputError(f"{name} declares XML entities, which are not read. Write them out.") from error
    except UnicodeEncodeError as error:
        raise InputError(f"{name} {not_in(encoding)}") from error
