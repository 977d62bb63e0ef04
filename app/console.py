"""What every command shares: the two output streams and the `--json` flag."""

import json
from typing import Annotated, Any

import typer
from rich.console import Console

# Markup is off so that users' text stays text. Style with `rich.text.Text`, in table cells too.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

JsonFlag = Annotated[bool, typer.Option("--json", help="Write one JSON document to standard output.")]


def emit(document: Any) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))
