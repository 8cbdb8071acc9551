"""PyTorch, CuPy and JAX. Each is skipped where that library, or its GPU, is absent."""

import concurrent.futures
import unittest

import numpy as np
import warplight as wl
from numpy.testing import assert_allclose, assert_array_equal
from support import blobs, need, noise


class Torch(unittest.TestCase):
    def setUp(self):
        self.torch = need("torch")
        if not self.torch.cuda.is_available():
            self.skipTest("there is no GPU")

    def on_gpu(self, array):
        return self.torch.from_numpy(array).cuda()

    def test_results_agree_with_the_cpu_and_stay_where_they_were(self):
        for array, axes in (
            (noise((64, 128)), None),
            (noise((33, 45, 3), np.uint8), None),
            (noise((2, 5, 20, 24)), "TCYX"),
        ):
            for tensor in (self.on_gpu(array), self.torch.from_numpy(array)):
                result = wl.run(tensor, "median", "rotate:filter=nearest", "erode", axes=axes)
                self.assertEqual((result.device, result.is_contiguous()), (tensor.device, True))
                assert_array_equal(result.cpu(), wl.run(array, "median", "rotate:filter=nearest", "erode", axes=axes))

    def test_a_steady_chain_follows_its_input_and_leaves_earlier_results_alone(self):
        steps = ("median", "gaussian:sigma=1", "rotate:degrees=10", "invert")
        tensor = self.torch.zeros(128, 128, device="cuda")
        kept = []
        for turn in range(40):
            tensor.copy_(self.on_gpu(noise((128, 128))) * turn / 40)
            result = wl.run(tensor, *steps)
            self.assertTrue(result.equal(wl.run(wl.run(tensor, steps[0]), *steps[1:])))
            if turn % 9 == 0:
                kept.append((result, result.clone()))
        self.assertTrue(all(result.equal(copy) for result, copy in kept))

    def test_types_and_strides(self):
        torch = self.torch
        whole = self.on_gpu(noise((40, 64)) * 100)
        for dtype in (torch.float16, torch.bfloat16, torch.float64, torch.int8, torch.int16, torch.int32, torch.int64):
            for view in (whole.to(dtype), whole.to(dtype)[3::2, 1:].T):
                assert_array_equal(wl.transpose(view).cpu(), view.T.double().cpu())
        assert_array_equal(wl.flip(whole > 50).cpu(), (whole > 50).flip(1).cpu() * 255)
        numbers = (whole * (1 + 2j)).conj()
        assert_array_equal(wl.imag(numbers).cpu(), (-2 * whole).cpu())

    def test_a_texture_reads_a_view_at_any_offset(self):
        whole = self.on_gpu(noise((41, 32), np.uint8))
        self.assertTrue(wl.rotate(whole[1:], variant="texture").equal(wl.rotate(whole[1:].clone(), variant="texture")))

    def test_a_contiguous_tensor_is_not_copied_and_another_is_once(self):
        tensor = self.torch.rand(3, 256, 256, device="cuda")
        self.assertEqual(wl.bench(tensor[0], "invert")["copies"], [])
        (copy,) = wl.bench(tensor, "invert", axes="CYX")["copies"]
        self.assertGreater(copy["ms"], 0)

    def test_work_is_ordered_on_the_callers_stream_and_not_waited_for(self):
        torch = self.torch
        for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
            with torch.cuda.stream(stream):
                tensor = torch.zeros(512, 512, device="cuda")
                wl.box(tensor).sum().item()
                torch.cuda._sleep(400_000_000)
                tensor += 3
                result = wl.box(tensor)
                self.assertFalse(stream.query())
                tensor.zero_()
                self.assertAlmostEqual(result.mean().item(), 3, places=4)

    def test_threads_on_one_stream_and_on_their_own(self):
        torch = self.torch

        def work(number):
            with torch.cuda.stream(torch.cuda.Stream() if number % 2 else torch.cuda.default_stream()):
                tensor = torch.full((300, 256), float(number), device="cuda")
                for _ in range(50):
                    tensor = wl.median(tensor + 1)
                return tensor.min().item(), tensor.max().item()

        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(work, range(48))), [(n + 50, n + 50) for n in range(48)])

    def test_tables_values_and_other_devices(self):
        torch, array = self.torch, blobs((60, 70))
        labels = wl.run(self.on_gpu(array / np.float32(65535)), "threshold:method=otsu", "label")
        assert_array_equal(wl.regions(labels).to_dict()["area"], torch.bincount(labels.ravel())[1:].cpu())
        value = wl.flip(wl.Value(labels))
        self.assertEqual(value.device, "gpu:0")
        with torch.cuda.stream(torch.cuda.Stream()):
            self.assertTrue(torch.from_dlpack(value).equal(labels.flip(1)))
        assert_array_equal(np.asarray(value), labels.flip(1).cpu())
        assert_array_equal(wl.median(array, device="gpu"), wl.median(array))
        self.assertTrue(wl.flip(labels, device="cpu").equal(labels.flip(1)))

    def test_what_would_go_wrong_silently_is_refused(self):
        torch = self.torch
        self.assertRaisesRegex(wl.Error, 'axes="CYX"', wl.gaussian, torch.zeros(3, 9, 9))
        self.assertRaisesRegex(wl.Error, "detach", wl.gaussian, torch.zeros(9, 9, requires_grad=True))
        self.assertRaises(wl.Error, wl.gaussian, torch.eye(3).to_sparse())
        self.assertRaises(wl.Error, wl.gaussian, torch.zeros(9, 9, device="meta"))
        tensor = torch.zeros(9, 9, device="cuda")
        with torch.cuda.graph(torch.cuda.CUDAGraph()):
            self.assertRaisesRegex(wl.Error, "CUDA graph", wl.gaussian, tensor + 1)


class CuPy(unittest.TestCase):
    def test_arrays_and_streams(self):
        cupy = need("cupy")
        array = noise((70, 90, 3))
        for _ in range(50):  # More streams than are kept, each destroyed in its turn.
            with cupy.cuda.Stream(non_blocking=True):
                result = wl.gaussian((cupy.asarray(array) * 2)[::-1], sigma=2)
                self.assertIsInstance(result, cupy.ndarray)
                assert_allclose(result.get(), wl.gaussian(array[::-1] * 2, sigma=2), atol=1e-5)
        assert_allclose(wl.matmul(cupy.eye(4) * 2, np.ones(4)).get(), [2] * 4)


class Jax(unittest.TestCase):
    def test_arrays(self):
        jax = need("jax")
        array = noise((2, 3, 33, 45))
        for dtype in (jax.numpy.float32, jax.numpy.bfloat16):
            given = jax.numpy.asarray(array, dtype) * 2
            result = wl.median(given, axes="TCYX")
            self.assertEqual(result.devices(), given.devices())
            assert_array_equal(result + 0, wl.median(np.asarray(given), axes="TCYX"))
