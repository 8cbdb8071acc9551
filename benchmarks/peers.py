#!/usr/bin/env python3
"""Sets Warplight's kernels beside NPP, CuPy and cuBLAS, on this machine's GPU and in one run.

It needs CuPy, and NPP from the CUDA toolkit. docs/performance.md gives the method.
"""

import argparse
import json
import math
import shlex
import statistics
import subprocess
from collections.abc import Callable, Iterator

import cupy
import rivals
from cupyx.scipy import ndimage

Work = Callable[[], object]
Workload = tuple[str, dict[str, Work]]

ROUNDS = 15
LIBRARY_VARIANTS = ("cpu", "cublas")


def cold_ms(work: Work) -> float:
    """The median time between two events, with nothing of the data in the L2 cache."""
    cache_bytes = cupy.cuda.Device().attributes["L2CacheSize"]
    evictor = cupy.empty(max(3 * cache_bytes, 1 << 25), cupy.uint8)
    work()
    times: list[float] = []
    for _ in range(ROUNDS):
        before, after = cupy.cuda.Event(), cupy.cuda.Event()
        for level in range(4):  # Several passes, so that the work is queued before they end.
            evictor.fill(level)
        before.record()
        work()
        after.record()
        after.synchronize()
        times.append(cupy.cuda.get_elapsed_time(before, after))
    return statistics.median(times)


def image_workloads(kind: str) -> Iterator[Workload]:
    npp = rivals.Npp(cupy.uint8 if kind == "rgba8" else cupy.float32)
    image = cupy.ascontiguousarray(npp.source.pixels)
    result = cupy.empty_like(image)

    def square(function: Callable[..., object], radius: int) -> Work:
        return lambda: function(image, (2 * radius + 1, 2 * radius + 1, 1), output=result, mode="nearest")

    def blur(sigma: int) -> Work:
        return lambda: ndimage.gaussian_filter(image, (sigma, sigma, 0), output=result, mode="nearest", truncate=3)

    for sigma in (2, 8):
        yield f"gaussian sigma={sigma} {kind}", {**npp.gaussians(sigma), "CuPy": blur(sigma)}
    yield f"box radius=7 {kind}", {"NPP": npp.box(7), "CuPy": square(ndimage.uniform_filter, 7)}
    for radius in (1, 2):
        yield (
            f"median radius={radius} {kind}",
            {"NPP": npp.median(radius), "CuPy": square(ndimage.median_filter, radius)},
        )
    yield f"erode radius=7 {kind}", {"NPP": npp.erosion(7), "CuPy": square(ndimage.minimum_filter, 7)}
    yield f"rotate degrees=30 bilinear {kind}", {"NPP": npp.rotation(math.radians(30))}
    yield f"resize scale=0.75 bicubic {kind}", {"NPP": npp.resizing(0.75)}


def product_workloads(side: int) -> Iterator[Workload]:
    cublas = rivals.Cublas(side)
    for precision in ("f32", "tf32", "bf16"):
        yield f"matmul n={side} {precision}", {"cuBLAS": cublas.product(precision)}


def our_times(program: str, name: str) -> dict[str, float]:
    command = [*shlex.split(program), "bench", "--suite", "peers", "--only", name, "--device", "gpu", "--json"]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout)
    return {variant: ms for variant, ms in report["ms"][name].items() if variant not in LIBRARY_VARIANTS}


def print_rows(program: str, workloads: Iterator[Workload]) -> list[float]:
    speed_ups = []
    for name, peers in workloads:
        peer_ms, peer = min((cold_ms(work), title) for title, work in peers.items())
        own_ms, variant = min((ms, variant) for variant, ms in our_times(program, name).items())
        speed_ups.append(peer_ms / own_ms)
        print(f"| {name} | {variant} | {own_ms:.3f} | {peer} {peer_ms:.3f} | {speed_ups[-1]:.2f}× |", flush=True)
    return speed_ups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="warplight", help="the command that starts Warplight")
    program = parser.parse_args().program
    print(cupy.cuda.runtime.getDeviceProperties(0)["name"].decode(), end="\n\n")
    print("| Workload | Variant | ms | Best peer, ms | Speed-up |\n| --- | --- | --- | --- | --- |")
    images = [ratio for kind in ("rgba8", "rgba32f") for ratio in print_rows(program, image_workloads(kind))]
    for side in (4096, 4099):
        print_rows(program, product_workloads(side))
    print(f"\nThe geometric mean of {len(images)} image workloads is {statistics.geometric_mean(images):.2f}×.")


if __name__ == "__main__":
    main()
