"""The figures of recorded studies, drawn on every core."""

import multiprocessing
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor

from ...experiments import records
from ..svg import svg
from .entries import slug


def name(trial: records.Trial) -> str:
    return f"figures/{slug(trial.study.id)}/{slug(trial.claim.replace(':', '.'))}.svg"


def draw(trials: Iterable[records.Trial]) -> dict[str, str]:
    """By file name, for the trials that have a figure."""
    claims: dict[str, list[str]] = defaultdict(list)
    for trial in trials:
        if records.recorded(trial.study.id):
            claims[trial.study.id].append(trial.claim)
    if not claims:
        return {}
    import matplotlib.figure  # noqa: F401  once, for the workers to inherit

    workers = min(len(claims), multiprocessing.cpu_count(), 8)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        return {file: text for drawn in pool.map(_draw, claims, claims.values()) for file, text in drawn.items()}


def _draw(study: str, claims: list[str]) -> dict[str, str]:
    figures = {name(trial): trial.figure() for claim in claims for trial in records.trials(claim, [study])}
    texts = {figure: svg(figure) for figure in {*figures.values()} if figure}  # claims may share one
    return {file: texts[figure] for file, figure in figures.items() if figure}
