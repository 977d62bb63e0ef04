"""Small working models of the paper's four instantiations.

Each was built to show a transition, so none is evidence that a real system has one.
"""

from collections.abc import Callable
from typing import NamedTuple

from matplotlib.figure import Figure

from ..model import Model
from . import eom, iff, ml, rsid


class Illustration(NamedTuple):
    title: str
    caption: str
    model: Callable[[], Model]
    draw: Callable[[], Figure]


ILLUSTRATIONS = {
    name: Illustration(module.TITLE, module.CAPTION, module.model, module.draw)
    for name, module in {"ML": ml, "EOM": eom, "IFF": iff, "RSID": rsid}.items()
}
