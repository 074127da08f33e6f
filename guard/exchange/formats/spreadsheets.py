"""Keep a spreadsheet from running a CSV cell as a formula."""

import re

# Where a cell starts, or would start for a spreadsheet that splits on semicolons or tabs.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")


def as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", cell)
