"""What kernels are written with: rows of arrays as LLVM vectors, with numpy's notation.

A kernel's Python runs once, and each operation emits an instruction. So `range` unrolls, while `loop` and `spans` emit
a loop whose body is visited once. A value passes from one turn of such a loop to the next only through a `View`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from llvmlite import ir

BUILDER: ContextVar[Any] = ContextVar("builder")
TYPES: dict[str, Any] = {"float32": ir.FloatType(), "float64": ir.DoubleType()}
TYPES |= {f"int{bits}": ir.IntType(bits) for bits in (8, 16, 32, 64)}
POINTER: Any = ir.PointerType()


def _operator(name: str, reflected: bool = False) -> Callable[[Value, Any], Value]:
    def apply(self: Value, other: Any) -> Value:
        builder, operands = BUILDER.get(), _alike(other, self) if reflected else _alike(self, other)
        if self.real:  # a product and a sum may fuse, and nothing else is reordered
            return Value(getattr(builder, f"f{name}")(*operands, flags=["contract"]))
        return Value(getattr(builder, name)(*operands))

    return apply


def _comparison(sign: str) -> Callable[[Value, Any], Value]:
    def apply(self: Value, other: Any) -> Value:
        compare = BUILDER.get().fcmp_ordered if self.real else BUILDER.get().icmp_signed
        return Value(compare(sign, *_alike(self, other)))

    return apply


class Value:
    """A number or a vector. Numbers broadcast, and Python's take the type of the other operand."""

    def __init__(self, code: Any) -> None:
        self.code, self.lanes = code, getattr(code.type, "count", 0)  # a number has none
        element = code.type.element if self.lanes else code.type
        self.dtype = next((name for name, kind in TYPES.items() if kind == element), "bool")
        self.real = self.dtype.startswith("float")

    __add__ = __radd__ = _operator("add")
    __mul__ = __rmul__ = _operator("mul")
    __sub__, __rsub__ = _operator("sub"), _operator("sub", reflected=True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", reflected=True)
    __lshift__, __rshift__ = _operator("shl"), _operator("lshr")
    __and__, __or__ = _operator("and_"), _operator("or_")
    __lt__, __gt__, equals = _comparison("<"), _comparison(">"), _comparison("==")

    def __abs__(self) -> Value:
        return self.apply("fabs")

    def apply(self, intrinsic: str) -> Value:
        return call(f"llvm.{intrinsic}.{self._suffix}", self.code.type, self)

    def sum(self) -> Value:
        zero = constant(-0.0, self.dtype)
        return call(f"llvm.vector.reduce.fadd.{self._suffix}", zero.code.type, zero, self, flags=["reassoc"])

    def mean(self) -> Value:
        return self.sum() * (1 / self.lanes)

    def max(self) -> Value:
        return call(f"llvm.vector.reduce.fmax.{self._suffix}", TYPES[self.dtype], self)

    def cast(self, instruction: str, dtype: str) -> Value:
        return Value(getattr(BUILDER.get(), instruction)(self.code, _type(dtype, self.lanes)))

    def pick(self, lanes: Sequence[int]) -> Value:
        vector = self if self.lanes else stack([self])
        return Value(BUILDER.get().shuffle_vector(vector.code, vector.code, constant(list(lanes), "int32").code))

    @property
    def _suffix(self) -> str:
        return (f"v{self.lanes}" if self.lanes else "") + self.dtype.replace("float", "f")


def _type(dtype: str, lanes: int) -> Any:
    return ir.VectorType(TYPES[dtype], lanes) if lanes else TYPES[dtype]


def _alike(*operands: Any) -> list[Any]:
    """The operands' code, broadcast to one length."""
    known = [x for x in operands if isinstance(x, Value)]
    lanes = max(x.lanes for x in known)
    values = [x if isinstance(x, Value) else constant(x, known[-1].dtype) for x in operands]
    return [(x.pick([0] * lanes) if lanes and not x.lanes else x).code for x in values]


def constant(numbers: Any, dtype: str) -> Value:
    return Value(_type(dtype, len(numbers) if isinstance(numbers, list) else 0)(numbers))


def stack(numbers: Sequence[Value]) -> Value:
    vector = _type(numbers[0].dtype, len(numbers))(ir.Undefined)
    for lane, number in enumerate(numbers):
        vector = BUILDER.get().insert_element(vector, number.code, TYPES["int32"](lane))
    return Value(vector)


def where(condition: Value, then: Any, otherwise: Any) -> Value:
    return Value(BUILDER.get().select(*_alike(condition, then, otherwise)))


def call(name: str, returns: Any, *arguments: Value, flags: Sequence[str] = ()) -> Value:
    builder, codes = BUILDER.get(), [x.code for x in arguments]
    kind = ir.FunctionType(returns, [code.type for code in codes])
    function = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
    return Value(builder.call(function, codes, fastmath=flags))


@dataclass(frozen=True)
class Span:
    """Neighbouring indices, whose count is known when compiling."""

    start: Any
    size: int

    def __iter__(self) -> Iterator[Any]:
        return (self.start + i for i in range(self.size))

    def split(self, size: int) -> list[Span]:
        return [Span(self.start + i, min(size, self.size - i)) for i in range(0, self.size, size)]


def loop(turns: int) -> Iterator[Value]:
    if turns:
        builder = BUILDER.get()
        before, body = builder.block, builder.append_basic_block()
        builder.branch(body)
        builder.position_at_end(body)
        (index := builder.phi(TYPES["int64"])).add_incoming(TYPES["int64"](0), before)
        yield Value(index)
        index.add_incoming((following := Value(index) + 1).code, builder.block)
        builder.cbranch((following < turns).code, body, after := builder.append_basic_block())
        builder.position_at_end(after)


def spans(length: int, size: int) -> Iterator[Span]:
    """A loop over whole spans of that size, and then what is left."""
    for i in loop(length // size):
        yield Span(i * size, size)
    if rest := length % size:
        yield Span(length - rest, rest)


@dataclass(frozen=True)
class View:
    """An array. Index every axis for a number. Leave out the last, or give it a span or `:`, for a vector."""

    pointer: Any
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Value:
        first, lanes = self._locate(index)
        if lanes and self.strides[-1] != self._itemsize:
            return stack([self[(*first[:-1], i)] for i in Span(first[-1], lanes)])
        return Value(BUILDER.get().load(self._address(first), typ=_type(self.dtype, lanes), align=self._itemsize))

    def __setitem__(self, index: Any, value: Any) -> None:
        first, lanes = self._locate(index)
        code, wanted = _alike(value, Value(_type(self.dtype, lanes)(None)))
        assert code.type == wanted.type and (lanes <= 1 or self.strides[-1] == self._itemsize)
        BUILDER.get().store(code, self._address(first), align=self._itemsize)

    def prefetch(self, *index: Any) -> None:
        hints = (constant(hint, "int32") for hint in (0, 3, 1))  # for reading, into every cache, as data
        call("llvm.prefetch.p0", ir.VoidType(), Value(self._address(self._locate(index)[0])), *hints)

    @property
    def _itemsize(self) -> int:
        return int(self.dtype[-2:]) // 8

    def _locate(self, index: Any) -> tuple[tuple[Any, ...], int]:
        """The first element's index, and the number of lanes."""
        index = index if isinstance(index, tuple) else () if isinstance(index, slice) else (index,)
        *leading, last = index if len(index) == len(self.shape) else (*index, Span(0, self.shape[-1]))
        return ((*leading, last.start), last.size) if isinstance(last, Span) else (index, 0)

    def _address(self, index: tuple[Any, ...]) -> Any:
        offset = sum(i * stride for i, stride in zip(index, self.strides, strict=True))
        offset = offset if isinstance(offset, Value) else constant(offset, "int64")
        return BUILDER.get().gep(self.pointer, [offset.code], source_etype=TYPES["int8"])


def total(lanes: int) -> View:
    """A vector of zeros to sum into, which stays in registers."""
    builder = BUILDER.get()
    with builder.goto_entry_block():
        pointer = builder.alloca(_type("float32", lanes))
    pointer.type = POINTER  # llvmlite would insist on the type that it points to
    (view := View(pointer, "float32", (lanes,), (4,)))[:] = 0
    return view
