"""What a training loop prints: `key=value`, `key: value` or `key value`, among prose and progress bars.

A line is cut into its numbers and the text between them. Lines repeat that text, so it is interpreted once.
"""

import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from .. import names
from ..table import Table, number
from .text import CUT_OFF, ends_mid_number, last_lines, open_text

LONGEST_LINE = 20_000
PROGRESS_BAR = "a progress bar repeats its last values, so one evaluation may count as several, or show late"

_NOISE = re.compile(
    r"\x1b\[[\d;?]*[A-Za-z]|\x08+"  # colours and backspaces
    r"|\d{2,4}[-/]\d\d[-/]\d{2,4}(?:T\S+)?|(?<![\w.])\d+:\d\d(?::\d\d(?:[.,]\d+)?)?(?![\d.])"  # dates and times
    r"|\d+%\|[^|]*(?=\|)"  # the bar of a progress bar
)
_GLUED = re.compile(r"(?:(?<=poch)|(?<=[Ss]tep)|(?<=[Ii]ter)|(?<=\b[Ee]p))(?=\d)")  # Epoch12
_ONE = r"[-+]?(?:\d{1,3}(?:[,_]\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?%?"
_VALUE = re.compile(rf"(?<![\w.@^])(?<![a-z]-)({_ONE}(?:\s?/\s*{_ONE})?|nan\b|NaN\b)([a-zµ]+(?:/[a-z]+)?\b)?")
_TEXT_PAIR = re.compile(r"([\w/.]+)['\"]?(?:=|['\"]: *['\"])([A-Za-z][\w.+-]*)['\"]?(?=[\s,|;])")
_WRAPPER = re.compile(r"(tensor|Array|np\.float\d+)\($|[\s'\"=:#\[(]+$")
_BOUNDARY = re.compile(r".*(?:[,;:\[\]{}\t]|(?<![|wWθ])\|(?![|wWθ])|\s-+>?\s|\b(?:INFO|DEBUG|WARNING)\b)")
_REMARK = re.compile(  # how a line begins when it is no evaluation
    r"\b(best|final|summary|resum\w+|load\w+|sav(ed|ing)|reached|achieved|detected|(grokk|memori)\w+!? +at)\b",
    re.IGNORECASE,
)
_SPLITS = names.TRAIN + names.TEST
_PARTS = (*names.PARTS, "embed", "embedding", "grad", "gradient")


def read_console(path: Path) -> Table:
    cut = ends_mid_number(last_lines(path))
    columns: dict[str, dict[int, Any]] = defaultdict(dict)
    notes = [CUT_OFF] if cut else []
    with open_text(path) as file:
        for row, line in enumerate(file):
            if len(line) > LONGEST_LINE or (cut and not line.endswith("\n")):
                continue
            if "%|" in line and "acc" in line.lower() and PROGRESS_BAR not in notes:
                notes.append(PROGRESS_BAR)
            pieces = _VALUE.split(_GLUED.sub(" ", _NOISE.sub(" ", line)))
            keys, labels = _interpret(tuple(pieces[::3]), tuple(value.endswith("%") for value in pieces[1::3]))
            for key, value, unit in zip(keys, pieces[1::3], pieces[2::3], strict=True):
                for name, parsed in _values(key, value, unit):
                    columns[name][row] = parsed
            for name, label in labels:
                columns[name][row] = label
    frame = pd.DataFrame({name: pd.Series(cells) for name, cells in _most_logged(columns)}).sort_index()
    return Table(frame, notes=notes)


def _most_logged(columns: dict[str, dict[int, Any]]) -> list[tuple[str, dict[int, Any]]]:
    """Prose before a number makes a key that is seen once. Those are dropped, unless they are settings."""
    kept = [(name, cells) for name, cells in columns.items() if len(cells) > 1 or names.setting(name)]
    return sorted(kept, key=lambda column: (not names.is_generic(column[0]), -len(column[1])))[:200]


def _values(key: str, value: str, unit: str | None) -> list[tuple[str, float | None]]:
    if not key:
        return []
    if "/" not in value:
        parsed = float(value) if value.replace(".", "").isdigit() else number(value)
        return [(key, parsed * 1000 if parsed and unit == "k" else parsed)]
    first, second = (number(part) for part in value.split("/"))
    if pair := re.search(r"(\w+) ?/ ?(\w+)", key):
        splits = [names.split_of(side) for side in pair.groups()]
        if all(splits) and names.mentions(key, names.ACCURACY):  # train/test acc: 0.99/0.42
            return [(f"{splits[0]} acc", first), (f"{splits[1]} acc", second)]
    if names.mentions(key, names.ACCURACY) and "." not in value and first is not None and second:  # 95/100 correct
        return [(key, first / second)]
    return [(key, first)]


@lru_cache(maxsize=4096)
def _interpret(texts: tuple[str, ...], percent: tuple[bool, ...]) -> tuple[list[str], list[tuple[str, str]]]:
    """The key of each number of a line, empty where it has none, and the line's `key=word` pairs."""
    if _REMARK.search(texts[0]):
        return [""] * len(percent), []
    labels = [(name, label) for text in texts for name, label in _TEXT_PAIR.findall(text) if names.setting(name)]
    keys = [_key(text, first=index == 0) for index, text in enumerate(texts[:-1])]
    explicit = {names.split_of(key) for key in keys if names.mentions(key, names.ACCURACY)}
    split, part, of_accuracy = None, None, False  # what the line has said so far
    for index, (text, key) in enumerate(zip(texts, keys, strict=False)):
        split = names.split_of(re.sub(r"\S+\.py", "", text).replace("/", " ")) or split
        if names.mentions(text, names.ACCURACY + names.LOSS + names.NORM):
            of_accuracy = names.mentions(text, names.ACCURACY)
        if names.made_of(key, _SPLITS) and (of_accuracy or percent[index]):  # acc: train=0.9 test=0.1
            keys[index] = f"{key} acc"
        elif not key and percent[index] and index and names.made_of(keys[index - 1], _SPLITS + names.LOSS) and split:
            keys[index] = f"{split} acc"  # Test: 2.31 (12.5%)
        elif names.accuracy_rank(key) and not names.split_of(key) and split and split not in explicit:
            keys[index] = f"{split} {key}"  # Test: loss 2.3, acc 0.1
        elif names.norm_rank(key) and (
            part or names.mentions(text.replace("tensor(", ""), _PARTS)
        ):  # layer 2 weight norm: 3.1
            keys[index] = f"{part or 'part'} {key}"
        elif not key and index == 0 and not re.search(r"[^\W\d]", text.rpartition(":")[2]):  # [ 200/6000]
            keys[index] = "progress"
        part = key if names.made_of(key, names.PARTS) else part
    repeated = {key for key in keys if key and keys.count(key) > 1}
    return [f"{key} {keys[:at].count(key) + 1}" if key in repeated else key for at, key in enumerate(keys)], labels


def _key(text: str, first: bool) -> str:
    """The words just before a number."""
    text = _WRAPPER.sub("", _WRAPPER.sub("", _TEXT_PAIR.sub(",", text)))
    if text.endswith(("<", ">", "≥", "≤")):
        return ""
    key = " ".join(_BOUNDARY.sub("", text).strip(" '\"()=*#>-").split())
    lead, _, last = key.rpartition(" ")
    aside = re.search(r"\b(from|per|every|best|max|warmup)\b", lead, re.IGNORECASE) or (
        not first and lead.endswith("at")
    )
    if names.step_rank(last) and not aside:
        return last.lower()  # Train Epoch: 3
    return key
