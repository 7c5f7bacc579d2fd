"""The passages of a Jupyter notebook: those of its Markdown, raw and `%%latex` cells. Cells count from 1."""

from __future__ import annotations

import json

from showthat.writeups.sources.files import Unreadable
from showthat.writeups.sources.gathering import Gathering
from showthat.writeups.sources.markdown import read_markdown


def read_notebook(gathering: Gathering, text: str, name: str) -> None:
    try:
        notebook = json.loads(text.removeprefix("\ufeff"))
        sheets = notebook.get("worksheets", [notebook])  # format 3 has sheets
        cells = [(cell["cell_type"], "".join(cell.get("source", ""))) for sheet in sheets for cell in sheet["cells"]]
    except json.JSONDecodeError as error:
        raise Unreadable(f"the notebook is not valid JSON: {error.msg}", (error.lineno, error.colno)) from error
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise Unreadable("the file is not a Jupyter notebook: it has no list of cells with their text") from error
    for number, (kind, source) in enumerate(cells, 1):
        if kind != "code" or source.startswith(("%%latex", "%%markdown")):
            read_markdown(gathering, gathering.add_source(source, name, number))
