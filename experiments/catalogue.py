"""Every study, found in the modules of `studies`."""

from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ..kernel.errors import InputError
from . import studies
from .study import Study


@cache
def catalogue() -> dict[str, Study]:
    modules = [import_module(f"{studies.__name__}.{name}") for _, name, _ in iter_modules(studies.__path__)]
    found = [study for module in modules for study in getattr(module, "STUDIES", ())]
    by_id = {study.id: study for study in found}
    if len(by_id) < len(found):
        raise ValueError("two studies have the same id")
    return by_id


def find_study(name: str) -> Study:
    known = catalogue()
    if name in known:
        return known[name]
    near = [study.id for study in known.values() if name in study.rules] or get_close_matches(name, known)
    hint = f"Did you mean {' or '.join(near)}?" if near else "`lemmalab run` lists them."
    raise InputError(f"there is no study {name!r}. {hint}")
