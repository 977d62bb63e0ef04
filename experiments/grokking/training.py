"""Whole runs: as a resumable job in a directory, or in memory."""

from dataclasses import replace
from pathlib import Path
from time import thread_time

import torch

from ..files import read_document
from ..store import RunDirectory
from ..study import Json, Run, Slice
from ..sweep import Watcher, complete
from .engine import require_hardware
from .model import Transformer
from .settings import Settings
from .trainer import Trainer

SLICE_SECONDS = 5.0  # of this thread's work, so that a busy machine does not spend its share on checkpoints
DEFAULT_THREADS = 8  # at most: threads take turns at the Python between kernels


def task(settings: Json, checkpoint: bytes | None) -> Slice:
    trainer, rows, deadline = Trainer(Settings.of(settings), checkpoint), [], thread_time() + SLICE_SECONDS
    for row in trainer:
        rows.append(row)
        if thread_time() > deadline:
            break
    del trainer.engine  # its memory can serve for the checkpoint
    return Slice(rows, trainer.checkpoint(), trainer.result, trainer.step / max(trainer.last_step, 1))


def train(settings: Settings, directory: str | Path, watch: Watcher = lambda _: None) -> Run:
    """Run, or resume, in a directory."""
    return train_on_disk(settings, directory, watch).read()


def train_on_disk(settings: Settings, directory: str | Path, watch: Watcher) -> RunDirectory:
    """As `train`, without the time and memory that reading the metrics into pandas takes."""
    require_hardware(settings)  # before the directory is claimed for settings that cannot run
    return complete(settings.job(), directory, watch)


def trained_model(settings: Settings, directory: str | Path) -> Transformer:
    """The model as of the directory's last checkpoint, whatever hardware this machine lacks."""
    anywhere = replace(settings, precision="fp32", device="cpu")
    device = settings.device if torch.cuda.is_available() else "cpu"
    checkpoint = RunDirectory(Path(directory), settings.job()).checkpoint()
    return Trainer(anywhere, checkpoint).model.to(device)


def with_default_threads(settings: Settings, directory: Path) -> Settings:
    """As many threads as torch would use, or as the run in the directory began with, so that it resumes anywhere."""
    threads = min(torch.get_num_threads(), DEFAULT_THREADS)
    if (directory / "run.json").exists():
        threads = read_document(directory / "run.json", "settings")["settings"].get("threads", threads)
    return replace(settings, threads=threads)
