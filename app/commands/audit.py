from typing import Annotated

import typer

from ..console import JsonFlag, emit

Targets = Annotated[list[str] | None, typer.Argument(metavar="[THEORY | ID | FILE.py]...", show_default=False)]


def audit(
    targets: Targets = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 unless every claim is proved.")] = False,
    json: JsonFlag = False,
) -> None:
    """Judge each claim: proved, refuted with a counterexample, or why not."""
    from .. import terminal

    results = terminal.audit_with_progress(targets or [])
    if json:
        emit({"format": 1, "claims": [result.json() for result in results.values()]})
    else:
        terminal.summarise(results)
    if strict and any(result.verdict not in ("proved", "assumed", "defined") for result in results.values()):
        raise typer.Exit(1)
