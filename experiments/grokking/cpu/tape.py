"""Kernel calls are recorded once on a tape, which then runs as one native call, free of Python and its lock."""

import ctypes
import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from itertools import count
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir

from .vectors import BUILDER, POINTER, TYPES, View

binding.initialize_native_target()
binding.initialize_native_asmprinter()
CPU, FEATURES = binding.get_host_cpu_name(), binding.get_host_cpu_features()
if os.environ.get("ATEN_CPU_CAPABILITY") == "avx2":  # torch's switch for doing without AVX-512
    FEATURES.update({name: False for name in FEATURES if name.startswith(("avx512", "avx10"))})

Array = np.ndarray
_RECORDING: ContextVar["Tape"] = ContextVar("recording")
_STEP = ir.FunctionType(POINTER, [POINTER])  # from a kernel's place on the tape to the next one's
_NAMES, _COMPILING = (f"kernel{i}" for i in count()), Lock()


class Layout(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]


def kernel(body: Callable[..., None]) -> Callable[..., None]:
    """Calling the result adds to the tape being recorded. Arrays reach the body as views, and the rest as they are."""

    @wraps(body)
    def record(*arguments: Any) -> None:
        known = tuple(Layout(x.dtype.name, x.shape, x.strides) if isinstance(x, Array) else x for x in arguments)
        with _COMPILING:
            _RECORDING.get().calls.append((_compiled(body, known), [x for x in arguments if isinstance(x, Array)]))

    return record


class Tape:
    """Record in a `with` block, and call to run. It keeps its arrays alive."""

    def __enter__(self) -> "Tape":
        self.calls: list[tuple[int, list[Array]]] = []
        self._outer = _RECORDING.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _RECORDING.reset(self._outer)
        words = [word for address, arrays in self.calls for word in (address, *(x.ctypes.data for x in arrays))]
        self._words = (ctypes.c_void_p * (len(words) + 1))(*words)
        with _COMPILING:
            self._play = _player()

    def __call__(self) -> None:
        self._play(self._words)


def zeros(*shape: int, dtype: type = np.float32) -> Array:
    """Aligned to a cache line."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


@cache
def _compiled(body: Callable[..., None], known: tuple[Any, ...]) -> int:
    with _function() as (builder, place):
        words = (builder.gep(place, [TYPES["int64"](i)], source_etype=POINTER) for i in count(1))
        body(*(View(builder.load(next(words), typ=POINTER), *x) if isinstance(x, Layout) else x for x in known))
        builder.ret(next(words))
    return _address(builder.function)


@cache
def _player() -> Callable[[Any], None]:
    with _function() as (builder, start):
        entry, (look, run, end) = builder.block, (builder.append_basic_block() for _ in range(3))
        builder.branch(look)
        builder.position_at_end(look)
        (place := builder.phi(POINTER)).add_incoming(start, entry)
        step = builder.load(place, typ=_STEP.as_pointer())
        builder.cbranch(builder.icmp_unsigned("==", step, step.type(None)), end, run)
        builder.position_at_end(run)
        place.add_incoming(builder.call(step, [place]), run)
        builder.branch(look)
        builder.position_at_end(end)
        builder.ret(place)
    return ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(_address(builder.function))


@contextmanager
def _function() -> Iterator[tuple[Any, Any]]:
    gc.collect(1)  # the last kernel's instructions are cycles, which would add up to more than a small run's arrays
    function = ir.Function(ir.Module(), _STEP, next(_NAMES))
    outer = BUILDER.set(builder := ir.IRBuilder(function.append_basic_block()))
    try:
        yield builder, function.args[0]
    finally:
        BUILDER.reset(outer)


def _address(function: Any) -> int:
    machine, engine = _compiler()
    module = binding.parse_assembly(str(function.module))
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.run(module, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options()))
    engine.add_module(module)
    address = engine.get_function_address(function.name)
    engine.remove_module(module)
    return address


@cache
def _compiler() -> tuple[Any, Any]:
    machine = binding.Target.from_default_triple().create_target_machine(CPU, FEATURES.flatten(), jit=True)
    return machine, binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
