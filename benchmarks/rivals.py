"""NPP's and cuBLAS's fastest ways to do the workloads, through their C interfaces."""

import ctypes
import math
import os
from collections.abc import Callable

import cupy
import numpy

WIDTH, HEIGHT, CHANNELS = 7680, 4320, 4
MARGIN = 32  # Most of NPP's filters have no border, and read beyond the edge.

Work = Callable[[], None]


class Size(ctypes.Structure):
    _fields_ = [("width", ctypes.c_int), ("height", ctypes.c_int)]


class Rectangle(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int) for name in ("x", "y", "width", "height")]


class StreamContext(ctypes.Structure):
    _fields_ = [
        ("stream", ctypes.c_void_p),
        *[(name, ctypes.c_int) for name in ("device", "multiprocessors", "threads", "block_threads")],
        ("block_shared_bytes", ctypes.c_size_t),
        *[(name, ctypes.c_int) for name in ("major", "minor", "flags", "reserved")],
    ]


def address(array: cupy.ndarray) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.data.ptr)


def toolkit_library(stem: str) -> ctypes.CDLL:
    major = cupy.cuda.runtime.runtimeGetVersion() // 1000
    folder = os.path.join(cupy.cuda.get_cuda_path() or "/usr/local/cuda", "lib64")
    name = f"lib{stem}.so.{major}"
    return ctypes.CDLL(os.path.join(folder, name) if os.path.isdir(folder) else name, ctypes.RTLD_GLOBAL)


class Canvas:
    """An image of noise within a margin."""

    def __init__(self, dtype: type) -> None:
        whole = cupy.random.randint(0, 256, (HEIGHT + 2 * MARGIN, WIDTH + 2 * MARGIN, CHANNELS), cupy.uint8)
        self.pixels = whole.astype(dtype)[MARGIN:-MARGIN, MARGIN:-MARGIN]
        self.rows = (address(self.pixels), self.pixels.strides[0])


class Npp:
    def __init__(self, dtype: type) -> None:
        self.libraries = [toolkit_library(f"npp{part}") for part in ("c", "if", "ig", "im")]
        self.source, self.between, self.target = Canvas(dtype), Canvas(dtype), Canvas(dtype)
        self.is_bytes = dtype == cupy.uint8
        self.size = Size(WIDTH, HEIGHT)
        self.kept: list[cupy.ndarray] = []
        card = cupy.cuda.runtime.getDeviceProperties(0)
        limits = ("multiProcessorCount", "maxThreadsPerMultiProcessor", "maxThreadsPerBlock", "sharedMemPerBlock")
        self.context = StreamContext(None, 0, *(card[key] for key in (*limits, "major", "minor")))

    def call(self, stem: str, *arguments: object) -> Work:
        name = f"nppi{stem}_{'8u' if self.is_bytes else '32f'}_C4R_Ctx"
        function = next(getattr(library, name) for library in self.libraries if hasattr(library, name))

        def work() -> None:
            if (status := function(*arguments, self.context)) < 0:
                raise RuntimeError(f"{name} gave {status}")

        return work

    def keep(self, array: cupy.ndarray) -> ctypes.c_void_p:
        self.kept.append(array)
        return address(array)

    def filtering(self, stem: str, *arguments: object) -> Work:
        return self.call(stem, *self.source.rows, *self.target.rows, self.size, *arguments)

    def two_passes(self, across: tuple[object, ...], down: tuple[object, ...]) -> Work:
        """Each pass is a function's stem, and then its own arguments."""
        first = self.call(str(across[0]), *self.source.rows, *self.between.rows, self.size, *across[1:])
        second = self.call(str(down[0]), *self.between.rows, *self.target.rows, self.size, *down[1:])

        def both() -> None:
            first()
            second()

        return both

    def gaussians(self, sigma: int) -> dict[str, Work]:
        bell = numpy.exp(-((numpy.arange(-3 * sigma, 3 * sigma + 1) / sigma) ** 2) / 2)
        weights = self.keep(cupy.asarray(bell / bell.sum(), cupy.float32))
        line = (weights, len(bell), 3 * sigma)
        floats = "32f" if self.is_bytes else ""
        return {
            "NPP": self.filtering("FilterGaussAdvanced", len(bell), weights),
            "NPP in passes": self.two_passes((f"FilterRow{floats}", *line), (f"FilterColumn{floats}", *line)),
        }

    def box(self, radius: int) -> Work:
        return self.filtering("FilterBox", Size(2 * radius + 1, 2 * radius + 1), Size(radius, radius))

    def median(self, radius: int) -> Work:
        window, needed = Size(2 * radius + 1, 2 * radius + 1), ctypes.c_uint32()
        self.call("FilterMedianGetBufferSize", self.size, window, ctypes.byref(needed))()
        room = self.keep(cupy.empty(needed.value + 1, cupy.uint8))
        return self.filtering("FilterMedian", window, Size(radius, radius), room)

    def erosion(self, radius: int) -> Work:
        side = 2 * radius + 1
        ones = self.keep(cupy.ones(side, cupy.uint8))
        return self.two_passes(
            ("Erode", ones, Size(side, 1), Size(radius, 0)), ("Erode", ones, Size(1, side), Size(0, radius))
        )

    def rotation(self, angle: float) -> Work:
        bilinear = 2
        turn = numpy.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        centre = numpy.array([WIDTH, HEIGHT]) / 2
        matrix = (ctypes.c_double * 6)(*numpy.column_stack([turn, centre - turn @ centre]).flat)
        whole = Rectangle(0, 0, WIDTH, HEIGHT)
        start, pitch = self.source.rows
        return self.call("WarpAffine", start, self.size, pitch, whole, *self.target.rows, whole, matrix, bilinear)

    def resizing(self, scale: float) -> Work:
        bicubic = 4
        new = (int(WIDTH * scale), int(HEIGHT * scale))
        old_part = (*self.source.rows, self.size, Rectangle(0, 0, WIDTH, HEIGHT))
        return self.call("Resize", *old_part, *self.target.rows, Size(*new), Rectangle(0, 0, *new), bicubic)


class Cublas:
    """Products that take and give f32, so that for bf16 the rounding counts."""

    F32, BF16 = 0, 14  # cudaDataType
    SUMS_IN_F32, SUMS_OF_TF32 = 68, 77  # cublasComputeType_t

    def __init__(self, side: int) -> None:
        self.library = toolkit_library("cublas")
        self.side = side
        self.factors = [cupy.random.standard_normal((side, side), cupy.float32) for _ in range(2)]
        self.result = cupy.empty((side, side), cupy.float32)
        self.round = cupy.RawKernel(
            """#include <cuda_bf16.h>
            extern "C" __global__ void narrow(const float4* from, __nv_bfloat162* to, int count) {
              const int i = blockIdx.x * blockDim.x + threadIdx.x;
              if (i >= count) return;
              const float4 four = from[i];
              to[2 * i] = __floats2bfloat162_rn(four.x, four.y);
              to[2 * i + 1] = __floats2bfloat162_rn(four.z, four.w);
            }""",
            "narrow",
        )

    def product(self, precision: str) -> Work:
        is_narrow = precision == "bf16"
        packs = -(-(self.side**2) // 4)  # CuPy's blocks have room for the last one.
        factors = [cupy.empty(4 * packs, cupy.uint16) for _ in range(2)] if is_narrow else self.factors
        operands = [part for one in factors for part in (address(one), self.BF16 if is_narrow else self.F32, self.side)]
        handle = ctypes.c_void_p(cupy.cuda.device.get_cublas_handle())
        one, zero = ctypes.byref(ctypes.c_float(1)), ctypes.byref(ctypes.c_float(0))
        sums = self.SUMS_OF_TF32 if precision == "tf32" else self.SUMS_IN_F32

        def work() -> None:
            for wide, narrow in zip(self.factors, factors, strict=True):
                if is_narrow:
                    self.round((-(-packs // 256),), (256,), (wide, narrow, numpy.int32(packs)))
            result = (address(self.result), self.F32, self.side)
            if status := self.library.cublasGemmEx(
                handle, 0, 0, *[self.side] * 3, one, *operands, zero, *result, sums, -1
            ):
                raise RuntimeError(f"cublasGemmEx gave {status}")

        return work
