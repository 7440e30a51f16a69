"""BERT in 8 bits, for processors with AVX2 or AVX-512 VNNI.

These kernels keep a few texts in the cache from the first layer to the last. Without VNNI they sum 64 products in 16
bits first, which takes half the multiplications that ONNX Runtime needs to widen each product to 32.
"""

from typing import Any

import numpy as np

from synet.core.simd import (
    HAS_VNNI,
    LANES,
    NARROW,
    add_byte_pairs,
    add_byte_products,
    add_product,
    as_floats,
    inlined,
    join_halves,
    kernel,
    load,
    load_narrow,
    registers,
    sigmoid,
    spread,
    spread_narrow,
    store,
    total,
    totals,
)
from synet.encoder.packing import GROUP, INPUT_NORM, ROUNDING, ZERO, Bert, Linear

_ROWS = 6
"""The tokens whose sums for a panel of 16 outputs stay in registers."""
_PANELS = 4
"""With AVX-512 there is room for so many panels."""
_SUMS = _ROWS * _PANELS
_BATCH = 96
"""Tokens that go through the layers together, unless one text has more."""
_FOURS = GROUP // 4
_FIRST_SUM = np.tile(np.array([1, 1, 0, 0], np.float32), LANES // 4)


@kernel
def hidden_states(bert: Bert, ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """(tokens, width): the last layer's states for texts whose token `ids` begin at `starts`, which ends with all."""
    width, inner, longest = bert.words.shape[1], bert.widen.scales.shape[1], np.diff(starts).max()
    room = max(_BATCH, longest) + _ROWS
    states = np.empty((len(ids), width), np.float32)
    rounded, steps = np.zeros(room * max(width, inner), np.uint8), np.zeros(room, np.float32)
    scratch = rounded, rounded.view(np.int32), steps
    asked, widened = np.empty((room, 3 * width), np.float32), np.empty((room, inner), np.float32)
    mixed, change = np.empty((room, width), np.float32), np.empty((room, width), np.float32)
    weights = np.empty(4 * longest + LANES, np.float32)
    first = 0
    while first < len(starts) - 1:
        end = first + 1
        while end < len(starts) - 1 and starts[end + 1] - starts[first] <= _BATCH:
            end += 1
        bounds, own = starts[first : end + 1] - starts[first], states[starts[first] : starts[end]]
        for text in range(end - first):
            for token in range(bounds[text], bounds[text + 1]):
                word, position = bert.words[ids[starts[first] + token]], bert.positions[token - bounds[text]]
                for at in range(width):
                    own[token, at], change[token, at] = word[at], position[at]
        _add_and_normalise(own, change, bert.norms[0], bert.epsilon)
        for layer in range(len(bert.ask.scales)):
            apply_linear(bert.ask, layer, own, scratch, asked)
            _attend(asked, bounds, bert.heads, weights, mixed)
            apply_linear(bert.answer, layer, mixed[: len(own)], scratch, change)
            _add_and_normalise(own, change, bert.norms[2 * layer + 1], bert.epsilon)
            apply_linear(bert.widen, layer, own, scratch, widened)
            _gelu(widened[: len(own)])
            apply_linear(bert.narrow, layer, widened[: len(own)], scratch, change)
            _add_and_normalise(own, change, bert.norms[2 * layer + 2], bert.epsilon)
        first = end
    return states


@kernel
def apply_linear(
    linear: Linear, layer: int, inputs: np.ndarray, scratch: tuple[np.ndarray, ...], outputs: np.ndarray
) -> None:
    """`scratch` is bytes, the same as int32, and a float for each row. It and `outputs` have `_ROWS` rows to spare."""
    rounded, fours, steps = scratch
    _round(inputs, rounded, steps)
    _multiply(linear, layer, fours, steps, len(inputs), outputs)


@kernel
def multiply_in_halves(
    linear: Linear, layer: int, fours: np.ndarray, steps: np.ndarray, rows: int, outputs: np.ndarray
) -> None:
    weights, scales, biases = linear.weights[layer], linear.scales[layer], linear.biases[layer]
    offsets, width, size = linear.offsets[layer], weights.shape[1], outputs.shape[1]
    groups = width // _FOURS
    for panel in range(size // LANES):
        for first in range(0, rows, _ROWS):
            sums = registers(_ROWS, spread(0.0))
            for group in range(groups):
                halves = registers(_ROWS, load(offsets, (panel * groups + group) * LANES))
                for four in range(group * _FOURS, (group + 1) * _FOURS):
                    column = load(weights, (panel * width + four) * LANES)
                    for k in range(_ROWS):
                        halves[k] = add_byte_pairs(
                            halves[k], spread(fours[np.uint64(first * width + four * _ROWS + k)]), column
                        )
                for k in range(_ROWS):
                    sums[k] = add_product(
                        sums[k], as_floats(join_halves(halves[k])), spread(steps[np.uint64(first + k)])
                    )
            for k in range(_ROWS):
                result = add_product(load(biases, panel * LANES), sums[k], load(scales, panel * LANES))
                store(outputs, (first + k) * size + panel * LANES, result)


@kernel
def multiply_with_vnni(
    linear: Linear, layer: int, fours: np.ndarray, steps: np.ndarray, rows: int, outputs: np.ndarray
) -> None:
    weights, scales, biases = linear.weights[layer], linear.scales[layer], linear.biases[layer]
    width, size = weights.shape[1], outputs.shape[1]
    for panel in range(0, size // LANES, _PANELS):
        totals_of_weights, columns = registers(_PANELS, spread(0)), registers(_PANELS, spread(0))
        for four in range(width):
            for p in range(_PANELS):
                column = load(weights, ((panel + p) * width + four) * LANES)
                totals_of_weights[p] = add_byte_products(totals_of_weights[p], spread(0x01010101), column)
        for first in range(0, rows, _ROWS):
            sums = registers(_SUMS, spread(0))
            for four in range(width):
                for p in range(_PANELS):
                    columns[p] = load(weights, ((panel + p) * width + four) * LANES)
                for k in range(_ROWS):
                    row = spread(fours[np.uint64(first * width + four * _ROWS + k)])
                    for p in range(_PANELS):
                        sums[k * _PANELS + p] = add_byte_products(sums[k * _PANELS + p], row, columns[p])
            for k in range(_ROWS):
                for p in range(_PANELS):
                    at, shift = (panel + p) * LANES, as_floats(totals_of_weights[p])
                    summed = add_product(as_floats(sums[k * _PANELS + p]), shift, spread(-1.0 * ZERO))
                    summed = _product(summed, spread(steps[np.uint64(first + k)]))
                    store(outputs, (first + k) * size + at, add_product(load(biases, at), summed, load(scales, at)))


_multiply = multiply_with_vnni if HAS_VNNI else multiply_in_halves


@kernel
def _round(inputs: np.ndarray, rounded: np.ndarray, steps: np.ndarray) -> None:
    """Each row by a step of its own, so that it never depends on its batch. Rows take turns, four values at a time."""
    width, bits, fours = inputs.shape[1], inputs.view(np.uint32), rounded.view(np.int32)
    line, largest = np.empty(width, np.uint8), np.empty(1, np.int32)
    line_fours, as_float = line.view(np.int32), largest.view(np.float32)
    for row in range(len(inputs)):
        most, longest = np.uint32(0), np.float32(0)
        for at in range(width):
            most = max(most, np.uint32(bits[row, at] & np.uint32(0x7FFFFFFF)))
        for start in range(row * width, (row + 1) * width, GROUP):
            squares = spread(0.0)
            for lane in range(start, start + GROUP, LANES):
                squares = add_product(squares, load(inputs, lane), load(inputs, lane))
            own = total(add_product(spread(0.0), squares, load(_FIRST_SUM, 0)))
            longest = max(longest, own, total(squares) - own)
        largest[0] = most
        steps[row] = max(as_float[0] / (ZERO - 1), np.sqrt(longest) / (INPUT_NORM - ROUNDING), 1e-12)
        factor = np.float32(1) / steps[row]
        for at in range(width):
            line[at] = np.int32(inputs[row, at] * factor + np.float32(ZERO + 0.5))
        start = row // _ROWS * _ROWS * (width // 4) + row % _ROWS
        for four in range(width // 4):
            fours[np.uint64(start + four * _ROWS)] = line_fours[four]


@kernel
def _add_and_normalise(states: np.ndarray, change: np.ndarray, norm: np.ndarray, epsilon: float) -> None:
    width = states.shape[1]
    for row in range(len(states)):
        sums, squares = spread(0.0), spread(0.0)
        for lane in range(row * width, (row + 1) * width, LANES):
            values = add_product(load(states, lane), load(change, lane), spread(1.0))
            store(states, lane, values)
            sums, squares = add_product(sums, values, spread(1.0)), add_product(squares, values, values)
        mean = total(sums) / width
        factor = 1 / np.sqrt(max(total(squares) / width - mean * mean, 0) + epsilon)
        for lane in range(0, width, LANES):
            values = add_product(spread(-mean * factor), load(states, row * width + lane), spread(factor))
            store(states, row * width + lane, add_product(load(norm, width + lane), values, load(norm, lane)))


@kernel
def _gelu(values: np.ndarray) -> None:
    for lane in range(0, values.size, LANES):
        x = load(values, lane)
        slope = add_product(spread(1.5957691), _product(x, x), spread(0.0713548))
        store(values, lane, _product(x, sigmoid(_product(x, slope))))


@inlined
def _product(first: Any, second: Any) -> Any:
    return add_product(spread(-0.0), first, second)


@kernel
def _attend(asked: np.ndarray, bounds: np.ndarray, heads: int, weights: np.ndarray, mixed: np.ndarray) -> None:
    """Within each text, mix the tokens' values by how well their keys answer each query. Four heads go at a time.

    `weights` has room for four for each token of a text, and a vector more.
    """
    width = mixed.shape[1]
    size = width // heads
    scale = np.float32(size**-0.5)
    for text in range(len(bounds) - 1):
        start, length = bounds[text], bounds[text + 1] - bounds[text]
        for first in range(0, width, 4 * size):
            for token in range(start, start + length):
                query, best = token * 3 * width + first, registers(4, np.float32(-np.inf))
                for other in range(length):
                    key, dots = ((start + other) * 3 + 1) * width + first, registers(4, spread_narrow(0.0))
                    for lane in range(0, size, NARROW):
                        for k in range(4):
                            at = k * size + lane
                            dots[k] = add_product(dots[k], load_narrow(asked, query + at), load_narrow(asked, key + at))
                    store(weights, 4 * other, totals(dots, 4))
                for other in range(length):
                    for k in range(4):
                        best[k] = max(best[k], weights[4 * other + k])
                for other in range(length):
                    for k in range(4):
                        weights[4 * other + k] -= best[k]
                for at in range(-(-length // 2) * 8):
                    weights[at] = _exp(weights[at] * scale)
                for lane in range(first, first + size, LANES):
                    sums, wholes = registers(4, spread(0.0)), registers(4, np.float32(0))
                    for other in range(length):
                        for k in range(4):
                            value = load(asked, ((start + other) * 3 + 2) * width + k * size + lane)
                            sums[k] = add_product(sums[k], value, spread(weights[4 * other + k]))
                            wholes[k] += weights[4 * other + k]
                    for k in range(4):
                        store(mixed, token * width + k * size + lane, _product(sums[k], spread(1 / wholes[k])))


@inlined
def _exp(x: np.float32) -> np.float32:
    """For an x of at most 0. It is the 32nd power of exp(x / 32), for which four terms of the series are enough."""
    part = max(x, np.float32(-20)) * np.float32(1 / 32)
    power = np.float32(1) + part * (np.float32(1) + part * (np.float32(1 / 2) + part * np.float32(1 / 6)))
    for _ in range(5):
        power *= power
    return power
