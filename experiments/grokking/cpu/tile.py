# pyright: basic, reportAttributeAccessIssue=false, reportOptionalMemberAccess=false, reportArgumentType=false
"""The innermost loop of a matrix product, in LLVM's portable vector instructions.

Operands are 32-bit words: one float32, or (as uint32) two bfloat16 that are neighbours along the summed axis.
Either way the sums are float32.
"""

from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

_FEATURES = (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
NATIVE_BF16 = "+avx512bf16" in _FEATURES

# A tile of ROWS x COLUMNS sums stays in registers: 16 of AVX-512's 32, or 12 of AVX2's 16.
ROWS, LANES = (8, 16) if "+avx512f" in _FEATURES else (6, 8)
COLUMNS = 2 * LANES

_INT, _INDEX = ir.IntType(32), ir.IntType(64)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


def _call(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _broadcast(builder: Any, word: Any) -> Any:
    first = builder.insert_element(ir.VectorType(word.type, LANES)(ir.Undefined), word, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))


def _vector_at(builder: Any, pointer: Any, half: int, word: Any) -> Any:
    return builder.bitcast(builder.gep(pointer, [_INDEX(half * LANES)]), ir.VectorType(word, LANES).as_pointer())


@intrinsic
def tile(_: Any, left: Any, row: Any, panel: Any, bias: Any, onto: Any, add: Any, out: Any, column: Any) -> Any:
    """Set the tile of `out` at (row, column) to left @ panel + bias, plus `onto` if `add`.

    `left` may have any strides. Rows past its end repeat its last one. The tile's columns must all exist.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        a, b, shift, base, c = (
            context.make_array(signature.args[i])(context, builder, values[i]) for i in (0, 2, 3, 4, 6)
        )
        first_row, adding, first_column = values[1], values[5], values[7]
        word = context.get_data_type(left.dtype)
        height, depth = cgutils.unpack_tuple(builder, a.shape)
        last = builder.sub(height, _INDEX(1))
        rows = [builder.add(first_row, _INDEX(i)) for i in range(ROWS)]
        rows = [builder.select(builder.icmp_signed("<", i, last), i, last) for i in rows]

        def at(array: Any, *index: Any) -> Any:
            strides = cgutils.unpack_tuple(builder, array.strides)
            return cgutils.get_item_pointer2(context, builder, array.data, strides, strides, "A", index)

        def load(pointer: Any, half: int, kind: Any = _FLOATS.element) -> Any:
            return builder.load(_vector_at(builder, pointer, half, kind), align=4)

        sums = {(i, half): cgutils.alloca_once_value(builder, _FLOATS(None)) for i in range(ROWS) for half in (0, 1)}
        for i, half in sums:  # have the output in cache by the time the loop ends
            ahead = builder.bitcast(_vector_at(builder, at(c, rows[i], first_column), half, word), cgutils.voidptr_t)
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), ahead, _INT(0), _INT(3), _INT(1))

        with cgutils.for_range(builder, depth) as loop:
            line = builder.gep(b.data, [builder.mul(loop.index, _INDEX(COLUMNS))])
            right = [load(line, half, word) for half in (0, 1)]
            for (i, half), total in sums.items():
                factor, so_far = _broadcast(builder, builder.load(at(a, rows[i], loop.index))), builder.load(total)
                if word == _INT:
                    step = _call(builder, "llvm.x86.avx512bf16.dpbf16ps.512", _FLOATS, so_far, right[half], factor)
                else:
                    step = _call(builder, f"llvm.fmuladd.v{LANES}f32", _FLOATS, right[half], factor, so_far)
                builder.store(step, total)

        with builder.if_then(adding):
            for (i, half), total in sums.items():
                builder.store(builder.fadd(builder.load(total), load(at(base, rows[i], first_column), half)), total)
        shifts = [load(at(shift, first_column), half) for half in (0, 1)]
        for (i, half), total in sums.items():
            target = _vector_at(builder, at(c, rows[i], first_column), half, _FLOATS.element)
            builder.store(builder.fadd(builder.load(total), shifts[half]), target, align=4)

    return types.void(left, types.intp, panel, bias, onto, types.boolean, out, types.intp), emit
