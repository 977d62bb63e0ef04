from typing import Annotated

import typer

from ..console import JsonFlag, emit


def show(
    id: str,
    file: Annotated[str | None, typer.Argument(metavar="[FILE.py]", help="Your theory, if the claim is yours.")] = None,
    json: JsonFlag = False,
) -> None:
    """One claim: its statement, witness and reasons."""
    from .. import terminal

    (result,) = terminal.audit_with_progress([id, *filter(None, [file])]).values()
    if json:
        emit(result.json())
    else:
        terminal.describe(result)
