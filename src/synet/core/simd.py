"""Vector registers for Numba kernels, and the one way in which those kernels are compiled and run.

Numba's own vectoriser will not keep a tile of sums in registers, so kernels name their vectors: `load` gives 16
lanes, which LLVM maps to one AVX-512 register, two AVX2 registers or four NEON ones. Nothing here checks bounds.
Only the products of bytes name x86 instructions, and a kernel that uses them needs a twin for other processors.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import reduce
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import models, register_model

from synet.core.ahead import using_every_core
from synet.core.threads import thread_count

LANES = 16
_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
HAS_VNNI = "+avx512vnni" in _FEATURES
"""Whether the processor that Numba compiles for can run `add_byte_products`."""
HAS_AVX2 = "+avx2" in _FEATURES
"""Whether it can run `add_byte_pairs` and `join_halves`."""
NARROW = LANES if "+avx512f" in _FEATURES else LANES // 2
"""The lanes of `load_narrow` and `spread_narrow`: as many as leave room in the registers for 16 such vectors."""

T = TypeVar("T")
intrinsic: Any = numba.extending.intrinsic  # Its stubs do not know that callers leave the first argument out.
_INT, _FLOAT = ir.IntType(32), ir.FloatType()
_FLOATS, _INTS = ir.VectorType(_FLOAT, LANES), ir.VectorType(_INT, LANES)
_AVX2_BYTES, _AVX2_SHORTS = ir.VectorType(ir.IntType(8), 32), ir.VectorType(ir.IntType(16), 16)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, without the GIL. The code is cached beside the source or, failing that, for the user."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # Nowhere to write: compile anew in each process.
        compiled.enable_caching()
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """A part of a kernel's inner loop. It may make no array, which spares it the cost of counting references."""
    return cast(Any, numba.njit)(forceinline=True, _nrt=False, error_model="numpy")(function)


def on_threads(job: Callable[[T], Any], items: Sequence[T], threads: int | None = None) -> list[Any]:
    """Run a `job` on every item, in this process. An error cancels the jobs that have not begun."""
    with ThreadPoolExecutor(threads or thread_count()) as pool, using_every_core() if threads != 1 else nullcontext():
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
    """A vector of float32 or int32 values."""

    def __init__(self, element: Any, count: int = LANES) -> None:
        self.element, self.count = element, count
        super().__init__(f"Lanes({element}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(_FLOAT if lanes.element == types.float32 else _INT, lanes.count))


def _call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments, **options)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, pointee: Any) -> Any:
    """The address of `array.flat[offset]`, for an intrinsic whose first two arguments are those."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), pointee.as_pointer())


def _load(count: int) -> Any:
    @intrinsic
    def load(_: Any, array: Any, offset: Any) -> Any:
        """The `count` values from a flat offset of a contiguous float32 or int32 array."""

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            vector = context.get_value_type(signature.return_type)
            return builder.load(_address(context, builder, signature, arguments, vector), align=4)

        return Lanes(array.dtype, count)(array, types.intp), build

    return load


load, load_narrow = _load(LANES), _load(NARROW)


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write the lanes at a flat offset."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments, arguments[2].type), align=4)

    return types.void(array, types.intp, lanes), build


def _prefetch(*, to_write: bool) -> Any:
    @intrinsic
    def prefetch(_: Any, array: Any, offset: Any) -> Any:
        """Start to fetch the cache line at a flat offset. To write it, other cores must give it up as well."""

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            address = _address(context, builder, signature, arguments, ir.IntType(8))
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(int(to_write)), _INT(3), _INT(1))

        return types.void(array, types.intp), build

    return prefetch


prefetch, prefetch_to_write = _prefetch(to_write=False), _prefetch(to_write=True)


def _spread(count: int) -> Any:
    @intrinsic
    def spread(_: Any, value: Any) -> Any:
        """One value in each of `count` lanes: as float32 if it is a float, and as int32 if not."""
        element = types.float32 if isinstance(value, types.Float) else types.int32

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            empty = context.get_value_type(signature.return_type)(ir.Undefined)
            first = builder.insert_element(empty, arguments[0], _INT(0))
            return builder.shuffle_vector(first, empty, ir.VectorType(_INT, count)(None))

        return Lanes(element, count)(element), build

    return spread


spread, spread_narrow = _spread(LANES), _spread(NARROW)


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
        name = f"llvm.fmuladd.v{sums.count}f32"
        return _call(builder, name, arguments[0].type, arguments[1], arguments[2], arguments[0])

    return sums(sums, first, second), build


@intrinsic
def add_byte_products(_: Any, sums: Any, unsigned: Any, signed: Any) -> Any:
    """To each int32 lane, add the dot product of that lane's four bytes in `unsigned` and in `signed`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "llvm.x86.avx512.vpdpbusd.512", _INTS, *arguments)

    return sums(sums, unsigned, signed), build


def _by_avx2_register(builder: Any, operation: Callable[..., Any], *vectors: Any) -> Any:
    """Apply an operation on 256 bits to the first eight int32 lanes of the vectors, and then to the last eight."""
    half, results = ir.VectorType(_INT, LANES // 2), []
    for first in 0, half.count:
        lanes = half(list(range(first, first + half.count)))
        results.append(builder.bitcast(operation(*(builder.shuffle_vector(v, v, lanes) for v in vectors)), half))
    return builder.shuffle_vector(*results, _INTS(list(range(LANES))))


@intrinsic
def add_byte_pairs(_: Any, sums: Any, unsigned: Any, signed: Any) -> Any:
    """As `add_byte_products`, but each half of a lane sums the products of its own two bytes, modulo 2**16.

    The two products of one step must together fit an int16.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def add(before: Any, *factors: Any) -> Any:
            as_bytes = (builder.bitcast(factor, _AVX2_BYTES) for factor in factors)
            products = _call(builder, "llvm.x86.avx2.pmadd.ub.sw", _AVX2_SHORTS, *as_bytes)
            return builder.add(builder.bitcast(before, _AVX2_SHORTS), products)

        return _by_avx2_register(builder, add, *arguments)

    return sums(sums, unsigned, signed), build


@intrinsic
def join_halves(_: Any, sums: Any) -> Any:
    """The sum of each lane's two int16 halves."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def join(halves: Any) -> Any:
            shorts = builder.bitcast(halves, _AVX2_SHORTS)
            return _call(builder, "llvm.x86.avx2.pmadd.wd", halves.type, shorts, _AVX2_SHORTS([1] * 16))

        return _by_avx2_register(builder, join, *arguments)

    return sums(sums), build


@intrinsic
def as_floats(_: Any, lanes: Any) -> Any:
    """int32 lanes as float32."""
    return Lanes(types.float32)(lanes), lambda _, builder, __, arguments: builder.sitofp(arguments[0], _FLOATS)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the float32 lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{lanes.count}f32"
        return _call(builder, name, _FLOAT, _FLOAT(-0.0), arguments[0], fastmath=("reassoc",))

    return types.float32(lanes), build


@intrinsic(prefer_literal=True)
def totals(_: Any, vectors: Any, count: Any) -> Any:
    """In lane i, the `total` of the i-th of `count` registers, and zeros after them. `count` is 4, 8, 12 or 16."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    width = vectors.dtype.count

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def pick(first: Any, second: Any, lanes: Sequence[int]) -> Any:
            return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(lanes))(list(lanes)))

        def fold(first: Any, second: Any) -> Any:
            """In every four lanes: the sums of the two pairs that `first` has there, and then those of `second`."""
            evens = [four + lane for four in range(0, width, 4) for lane in (0, 2, width, width + 2)]
            return builder.fadd(pick(first, second, evens), pick(first, second, [lane + 1 for lane in evens]))

        fours = [ir.VectorType(_FLOAT, 4)(None)] * 4
        for start in range(0, count.literal_value, 4):
            a, b, c, d = (builder.load(builder.gep(arguments[0], [_INT(start + i)])) for i in range(4))
            folded = fold(fold(a, b), fold(c, d))
            fours[start // 4] = reduce(
                builder.fadd, (pick(folded, folded, range(i, i + 4)) for i in range(0, width, 4))
            )
        return pick(pick(fours[0], fours[1], range(8)), pick(fours[2], fours[3], range(8)), range(LANES))

    return Lanes(types.float32)(vectors, count), build


@intrinsic
def sigmoid(_: Any, lanes: Any) -> Any:
    """1 / (1 + exp(-x)) for each of 16 lanes, to within 0.0004. An x beyond 8 either way counts as 8."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def each(value: float) -> Any:
            return _FLOATS([value] * LANES)

        x = arguments[0]
        for inside, limit in ("<", each(8)), (">", each(-8)):
            x = builder.select(builder.fcmp_ordered(inside, x, limit), x, limit)
        # exp(-x) is the 16th power of exp(-x / 16), for which four terms of the series are enough.
        power = each(-1 / 24576)
        for coefficient in 1 / 512, -1 / 16, 1:
            power = _call(builder, "llvm.fmuladd.v16f32", _FLOATS, power, x, each(coefficient))
        for _square in range(4):
            power = builder.fmul(power, power)
        return builder.fdiv(each(1), builder.fadd(each(1), power))

    return lanes(lanes), build


@intrinsic
def above(_: Any, first: Any, second: Any) -> Any:
    """A bit for each lane in which `first` is greater than `second`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *arguments), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(first, second), build


@intrinsic
def equal(_: Any, first: Any, second: Any) -> Any:
    """A bit for each lane in which two vectors of whole numbers are equal."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(builder.icmp_signed("==", *arguments), ir.IntType(LANES)), ir.IntType(64))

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
