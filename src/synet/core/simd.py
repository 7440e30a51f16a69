"""Vector registers for Numba kernels, and the one way in which those kernels are compiled and run.

Numba's own vectoriser will not keep a tile of sums in registers, so kernels name their vectors: `load` gives 16
lanes, which LLVM maps to one AVX-512 register, two AVX2 registers or four NEON ones. Nothing here checks bounds.
"""

import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import models, register_model

from synet.core.threads import thread_count

LANES = 16
HAS_VNNI = "+avx512vnni" in cpu_target.target_context.codegen().magic_tuple()[2]
"""Whether the processor that Numba compiles for can run `add_byte_products`."""

T = TypeVar("T")
intrinsic: Any = numba.extending.intrinsic  # Its stubs do not know that callers leave the first argument out.
_INT, _FLOAT = ir.IntType(32), ir.FloatType()
_FLOATS, _INTS = ir.VectorType(_FLOAT, LANES), ir.VectorType(_INT, LANES)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, without the GIL. The code is cached beside the source or, failing that, for the user."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with contextlib.suppress(RuntimeError):  # Nowhere to write: compile anew in each process.
        compiled.enable_caching()
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """A part of a kernel's inner loop. It may make no array, which spares it the cost of counting references."""
    return cast(Any, numba.njit)(forceinline=True, _nrt=False, error_model="numpy")(function)


def on_threads(job: Callable[[T], Any], items: Sequence[T], threads: int | None = None) -> list[Any]:
    """Run a `job` on every item, in this process. An error cancels the jobs that have not begun."""
    with ThreadPoolExecutor(threads or thread_count()) as pool:
        return list(pool.map(job, items))


def aligned(shape: tuple[int, ...], dtype: Any = np.float32) -> np.ndarray:
    """Zeros that start on a cache line, so that no load of 16 lanes straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


def padded(matrix: np.ndarray) -> np.ndarray:
    """Aligned float32 rows, filled with zeros to a whole number of vectors: a copy, unless the matrix is so already."""
    if matrix.dtype == np.float32 and matrix.flags.carray and matrix.ctypes.data % 64 == matrix.shape[1] % LANES == 0:
        return matrix
    copy = aligned((len(matrix), -(-matrix.shape[1] // LANES) * LANES))
    copy[:, : matrix.shape[1]] = matrix
    return copy


class Lanes(types.Type):
    """Sixteen float32 or int32 values."""

    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _FLOATS if lanes.element == types.float32 else _INTS)


def _call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments, **options)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, pointee: Any) -> Any:
    """The address of `array.flat[offset]`, for an intrinsic whose first two arguments are those."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), pointee.as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """The 16 values from a flat offset of a contiguous float32 or int32 array."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature, arguments, vector), align=4)

    return Lanes(array.dtype)(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write 16 values at a flat offset."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments, arguments[2].type), align=4)

    return types.void(array, types.intp, lanes), build


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start to fetch the cache line at a flat offset."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, ir.IntType(8))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.void(array, types.intp), build


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """One value in every lane: as float32 if it is a float, and as int32 if not."""
    element = types.float32 if isinstance(value, types.Float) else types.int32

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        empty = context.get_value_type(signature.return_type)(ir.Undefined)
        return builder.shuffle_vector(builder.insert_element(empty, arguments[0], _INT(0)), empty, _INTS(None))

    return Lanes(element)(element), build


@intrinsic(prefer_literal=True)
def registers(_: Any, count: Any, lanes: Any) -> Any:
    """`count` copies of `lanes`, to index like an array. They stay in registers if the loops over them are constant."""
    if not isinstance(count, types.IntegerLiteral):
        return None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = cgutils.alloca_once(builder, arguments[1].type, size=count.literal_value)
        for index in range(count.literal_value):
            builder.store(arguments[1], builder.gep(first, [_INT(index)]))
        return first

    return types.CPointer(lanes)(count, lanes), build


@intrinsic
def add_product(_: Any, sums: Any, first: Any, second: Any) -> Any:
    """sums + first * second, lane by lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "llvm.fmuladd.v16f32", _FLOATS, arguments[1], arguments[2], arguments[0])

    return sums(sums, first, second), build


@intrinsic
def add_byte_products(_: Any, sums: Any, unsigned: Any, signed: Any) -> Any:
    """To each int32 lane, add the dot product of that lane's four bytes in `unsigned` and in `signed`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "llvm.x86.avx512.vpdpbusd.512", _INTS, *arguments)

    return sums(sums, unsigned, signed), build


@intrinsic
def as_floats(_: Any, lanes: Any) -> Any:
    """int32 lanes as float32."""
    return Lanes(types.float32)(lanes), lambda _, builder, __, arguments: builder.sitofp(arguments[0], _FLOATS)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the float32 lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = "llvm.vector.reduce.fadd.v16f32"
        return _call(builder, name, _FLOAT, _FLOAT(-0.0), arguments[0], fastmath=("reassoc",))

    return types.float32(lanes), build


@intrinsic
def above(_: Any, first: Any, second: Any) -> Any:
    """A bit for each lane in which `first` is greater than `second`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *arguments), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(first, second), build


@intrinsic
def bytes_below(_: Any, array: Any, offset: Any, bound: Any) -> Any:
    """A bit for each of the 32 bytes from a flat offset that is less than `bound`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 32)
        values = builder.load(_address(context, builder, signature, arguments, vector), align=1)
        first = builder.insert_element(vector(ir.Undefined), arguments[2], _INT(0))
        bounds = builder.shuffle_vector(first, first, ir.VectorType(_INT, 32)(None))
        return builder.zext(builder.bitcast(builder.icmp_unsigned("<", values, bounds), _INT), ir.IntType(64))

    return types.int64(array, types.intp, types.uint8), build


@intrinsic
def weighted_sum(_: Any, values: Any, offset: Any, count: Any, weights: Any, first: Any) -> Any:
    """Up to 16 uint32 values from an offset, times the uint64 weights from `first`, summed modulo 2**64."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.VectorType(ir.IntType(64), LANES)
        lanes = builder.load(_address(context, builder, signature, arguments, _INTS), align=4)
        count = builder.insert_element(_INTS(ir.Undefined), arguments[2], _INT(0))
        counted = builder.icmp_signed("<", _INTS(list(range(LANES))), builder.shuffle_vector(count, count, _INTS(None)))
        factors = builder.load(_address(context, builder, types.void(weights), arguments[3:], wide), align=8)
        products = builder.mul(builder.zext(builder.select(counted, lanes, _INTS(None)), wide), factors)
        return _call(builder, "llvm.vector.reduce.add.v16i64", ir.IntType(64), products)

    return types.uint64(values, types.intp, types.int32, weights, types.intp), build


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.cttz(arguments[0], cgutils.true_bit)
