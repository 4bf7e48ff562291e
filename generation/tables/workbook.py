"""Excel workbooks: every visible sheet that has the columns."""

import re
import zlib
from functools import partial, reduce
from itertools import dropwhile, islice
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from generation.tables.lines import fault
from generation.tables.rows import HEADER_WITHIN, BadRow, Columns, Entries, Entry, InputError, spelled

# A sheet is held in memory as a full grid, however few of its cells are filled.
MOST_UNPACKED = 100 * 2**20
MOST_CELLS = 2_000_000

_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")


def rows(file: BinaryIO, columns: Columns, name: str) -> Entries:
    try:
        _require_modest(file, name)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        tried: list[list[str]] = []
        found = False
        for title in sheets:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            part = title if len(sheets) > 1 else ""
            if not sheet.height:
                continue
            grid = enumerate(([spelled(cell) for cell in row] for row in sheet.iter_rows()), 1)
            for _, header in islice(dropwhile(lambda row: not any(row[1]), grid), HEADER_WITHIN):
                tried.append(names := columns.name(header))
                if columns.head(names, name):
                    found = True
                    for number, cells in grid:
                        if reason := fault("".join(cells), ""):
                            yield BadRow(number, reason, part)
                        elif any(cells) and cells != header:
                            yield Entry(number, dict(zip(names, cells, strict=True)), part)
                    break
    except (BadZipFile, CalamineError, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise InputError(f"{name} cannot be read as an Excel workbook (.xlsx): {error}.") from error
    if not found:
        raise columns.missing(name, tried)


def _require_modest(file: BinaryIO, name: str) -> None:
    advice = "Save it as CSV, which may be of any length."
    with ZipFile(file) as archive:
        if not any(member.endswith("workbook.xml") for member in archive.namelist()):
            raise InputError(f"{name} is an archive, but no .xlsx workbook. Unpack it, or save it as .xlsx.")
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
            raise InputError(f"{name} unpacks to over {MOST_UNPACKED >> 20} MB. {advice}")
        for member in archive.infolist():
            width, height, tail = 0, 0, b""
            with archive.open(member) as content:
                for chunk in iter(partial(content.read, 2**20), b""):
                    places = _FILLED_CELL.findall(tail + chunk)
                    width = max([width, *map(_column_number, {letters for letters, _ in places})])
                    height, tail = max([height, *(int(number) for _, number in places)]), chunk[-1000:]
            if width * height > MOST_CELLS:
                raise InputError(f"{name} has a sheet that spans over {MOST_CELLS:,} cells. {advice}")


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters.upper(), 0)
