"""The passages of a Jupyter notebook: those of its Markdown, raw and `%%latex` cells. Cells count from 1."""

from __future__ import annotations

import json

from showthat.writeups.sources.files import Unreadable
from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.markdown.blocks import Dialect
from showthat.writeups.sources.markdown.reader import read_markdown


def read_notebook(gathering: Gathering, text: str, name: str, dialect: Dialect) -> None:
    try:
        notebook = json.loads(text.removeprefix("\ufeff"))
        sheets = notebook.get("worksheets", [notebook])  # format 3 has sheets
        cells = [(cell["cell_type"], "".join(cell.get("source", ""))) for sheet in sheets for cell in sheet["cells"]]
    except json.JSONDecodeError as error:
        raise Unreadable(f"the notebook is not valid JSON: {error.msg}", (error.lineno, error.colno)) from error
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise Unreadable("the file is not a Jupyter notebook: it has no list of cells with their text") from error
    for number, (kind, source) in enumerate(cells, 1):
        is_latex = kind == "code" and source.lstrip().startswith(("%%latex", "%%showthat latex"))
        if kind != "code" or is_latex or source.lstrip().startswith(("%%markdown", "%%showthat")):
            read_markdown(gathering, gathering.add_source(source, name, number), dialect._replace(is_latex=is_latex))
