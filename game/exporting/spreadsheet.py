"""Keep text such as =1+1 from running as a formula, in a way that an import can undo exactly."""

import re

# A spreadsheet may trim spaces and quotes first. Text that looks guarded already is guarded again.
_FORMULA = re.compile(r"""['"\s]*[-+=@－＋＝＠]""")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
