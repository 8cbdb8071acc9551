"""Steps that need all of a plane or a volume. Each surveys the blocks, puts its findings together, and goes on."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray

from . import _core, _labels
from ._blocks import Facts, Grid, Unit, Work, blocks_of, empty, gate_of, joined, on_host, starts_of
from ._value import Value

Table = dict[str, NDArray[Any]]

_NO_DATA = 1e36  # Files mark their gaps with numbers past this.


def _numbers(gray: Work, block: Any) -> NDArray[np.float32]:
    numbers = gray(block).astype(np.float32).ravel()
    return numbers[np.abs(numbers) < _NO_DATA]


def _range_of(gray: Work, block: Any) -> tuple[float, float]:
    numbers = _numbers(gray, block)
    return float(numbers.min(initial=np.inf)), float(numbers.max(initial=-np.inf))


def _widest(ranges: list[tuple[float, float]]) -> tuple[float, float]:
    return min(least for least, _ in ranges), max(most for _, most in ranges)


def _counts_of(gray: Work, block: Any, span: tuple[float, float], is_whole: bool) -> NDArray[np.int64]:
    return np.array(_core.otsu_counts(_numbers(gray, block), *span, is_whole), np.int64)


def _level_of(counts: NDArray[np.int64], span: tuple[float, float], white: int | None) -> float:
    if white is not None:  # Every level was counted, and those beyond the data's own are no bins.
        least, most = np.flatnonzero(counts)[[0, -1]]
        counts, span = counts[least : most + 1], (float(least), float(most))
    return _core.otsu_level(counts.tolist(), *span, white is not None) / (white or 1)


def _cut(block: Any, level: float, settings: dict[str, str], facts: Facts, device: str | None) -> NDArray[Any]:
    spec = _core.spec_of("threshold", settings | {"method": "fixed", "value": repr(level)})
    return Work((spec,), (facts,), device)(block)


def _total(parts: list[Any]) -> Any:
    """In a tree, so that no task holds the counts of all blocks."""
    while len(parts) > 1:
        parts = [dask.delayed(sum)(parts[first : first + 8]) for first in range(0, len(parts), 8)]
    return parts[0]


def otsu(step: _core.StepParts, grid: Grid, units: list[Unit], device: str | None) -> Grid:
    # Either step gives the numbers as an image step takes them.
    gray = Work(("grayscale" if grid.array.shape[4] > 1 else "flip",), (grid.facts,), device)
    white = {"u1": 255, "u2": 65535}.get(grid.facts.dtype)
    array = grid.array
    spans: list[Any] = [(0.0, float(white or 0))] * len(units)
    if white is None:
        ranges = [[dask.delayed(_range_of)(gray, block) for block in blocks_of(array[unit]).flat] for unit in units]
        spans = [dask.delayed(_widest)(own) for own in ranges]
        array = grid.after(gate_of(spans))
    levels = []
    for unit, span in zip(units, spans, strict=True):
        counts = [dask.delayed(_counts_of)(gray, block, span, bool(white)) for block in blocks_of(array[unit]).flat]
        levels.append(dask.delayed(_level_of)(_total(counts), span, white))

    def cut(part: da.Array, level: Any) -> da.Array:
        chunks = (*part.chunks[:4], (1,))
        return da.map_blocks(_cut, part, level, step["settings"], grid.facts, device, chunks=chunks, meta=empty("u1"))

    def cut_all(own: da.Array) -> da.Array:
        return joined([cut(own[unit], level) for unit, level in zip(units, levels, strict=True)], own.shape[0])

    return grid.then(cut_all, gate=gate_of(levels))


def label(step: _core.StepParts, grid: Grid, units: list[Unit], device: str | None) -> Grid:
    return _labels.label(step["settings"], *_labels.go_by_value(step["settings"], grid, units), units, device)


ACROSS_BLOCKS = {"label": label, "threshold": otsu}


def _sums_of(work: Work, starts: Sequence[int], by_value: bool, own: Any, found: Any, *others: Any) -> Table:
    """A block's table, with each mean as a sum, and positions that count through the whole."""
    table = work.value(on_host(own) if by_value else found, *others).to_dict()
    for name, start in (("centroid_x", starts[3]), ("centroid_y", starts[2]), ("z", starts[1])):
        if name in table:
            table[name] = table[name] + start
    return {name: cells * table["area"] if _is_mean(name) else cells for name, cells in table.items()}


def _is_mean(name: str) -> bool:
    return name == "z" or name.startswith(("centroid_", "mean_"))


def _merged(parts: list[Table], counts_only: bool) -> Table:
    labels, rows = np.unique(np.concatenate([part["label"] for part in parts]), return_inverse=True)
    if counts_only:
        return {"count": np.array([float(len(labels))])}
    sums = {name: np.bincount(rows, np.concatenate([part[name] for part in parts]), len(labels)) for name in parts[0]}
    return {name: cells / sums["area"] if _is_mean(name) else cells for name, cells in sums.items()} | {"label": labels}


def _stacked(tables: list[Table], places: list[dict[str, int]], like: Sequence[str]) -> Value:
    for table, place in zip(tables, places, strict=True):
        rows = len(next(iter(table.values())))
        table.update({axis: np.full(rows, float(at)) for axis, at in place.items() if axis not in table})
    return Value({name: np.concatenate([table[name] for table in tables]) for name in like})


def measure(step: _core.StepParts, inputs: list[Grid], units: list[Unit], device: str | None) -> Any:
    """`regions` or `count`, as a Delayed."""
    grid = inputs[0]
    sources = {"with": "other"} if len(inputs) > 1 else {}
    basic = {"measures": "basic"}
    if step["settings"].get("measures", "basic").lower() != "basic":
        raise _core.Error("the shape of an object cannot be put together from blocks; leave measures= out")
    spec = _core.spec_of(
        step["operation"], step["settings"] | sources | (basic if step["operation"] == "regions" else {})
    )
    # The step itself names its columns, on the least data that has the same axes.
    least = [np.zeros((*np.minimum(one.array.shape[:4], 2), one.array.shape[4]), one.array.dtype) for one in inputs]
    columns = list(Work((spec,), tuple(one.facts for one in inputs), "cpu").value(*least).to_dict())
    as_labels = dataclasses.replace(grid.facts, kind="matrix", role="labels", is_shaded=False)
    work = Work((_core.spec_of("regions", sources | basic),), (as_labels, *(one.facts for one in inputs[1:])), device)
    grid, by_values = _labels.go_by_value(step["settings"], grid, units)
    are_labels = all(by_value is True for by_value in by_values)
    found = grid if are_labels else _labels.label({}, grid, [False] * len(units), units, device)
    arrays = [one.after(found.gate) for one in (grid, found, *inputs[1:])]
    tables, places = [], []
    for unit, by_value in zip(units, by_values, strict=True):
        own = arrays[1][unit]
        blocks = [blocks_of(array[unit].rechunk((*own.chunks[:4], -1))) for array in arrays]
        parts = [
            dask.delayed(_sums_of)(work, starts_of(own, index), by_value, *(each[index] for each in blocks))
            for index in np.ndindex(own.numblocks)
        ]
        tables.append(dask.delayed(_merged)(parts, step["operation"] == "count"))
        places.append({"t": unit[0].start, "z": unit[1].start})
    return dask.delayed(_stacked)(tables, places, columns)
