"""Audits as the terminal shows them."""

from ..kernel.audit import Audit, Result
from .audits import audit
from .console import out


def audit_with_progress(targets: list[str]) -> Audit:
    return audit(*targets)


def summarise(results: Audit) -> None:
    for id, result in results.items():
        detail = result.judgement.reason if result.verdict == "open" else result.claim.title
        out.print(f"{result.verdict:9}{id:32} {detail}", soft_wrap=True)
    out.print(repr(results))


def describe(result: Result) -> None:
    out.print(repr(result.claim), result.verdict, result.judgement, soft_wrap=True)
