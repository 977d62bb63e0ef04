"""Arrays as a job's inputs, so that a user's data reaches workers that cannot see the user's files."""

import io
from hashlib import sha256
from typing import Any

import numpy as np

from ..study import Job, Json


def job_with(name: str, task: str, settings: Json, **arrays: Any) -> Job:
    """Named after its data too, so that several data sets can be analysed under one directory."""
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return Job(f"{name}-{sha256(buffer.getvalue()).hexdigest()[:8]}", task, settings, buffer.getvalue())


def unpack(inputs: bytes | None) -> dict[str, np.ndarray]:
    return dict(np.load(io.BytesIO(inputs or b""), allow_pickle=False))
