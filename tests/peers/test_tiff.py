"""Stacks that tifffile writes are read rightly, and the other way round."""

import itertools

import numpy as np
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from program import ProgramTest, noise

HYPERSTACK = noise((2, 3, 4, 10, 13))  # TZCYX
OURS = np.moveaxis(HYPERSTACK, 2, -1)
NAMES = ["DAPI", "GFP", "mCherry <µ>", "far red"]


class Tiff(ProgramTest):
    def write(self, data, name="a.tif", **options):
        options.setdefault("photometric", "minisblack")
        tifffile.imwrite(self.folder / name, data, **options)
        return name

    def imagej(self, **options):
        metadata = {"axes": "TZCYX", "spacing": 2.5, "unit": "um", "finterval": 30}
        metadata["Labels"] = NAMES * 6
        return self.write(HYPERSTACK, imagej=True, resolution=(2, 4), metadata=metadata, **options)

    def assert_is_the_hyperstack(self, name):
        info = self.json("info", name)
        self.assertEqual((info["axes"], info["shape"]), ("TZYXC", list(OURS.shape)))
        self.assertEqual(info["spacing"], {"z": 2.5, "y": 0.25, "x": 0.5})
        self.assertEqual((info["unit"], info["time_step_s"]), ("um", 30))
        self.assertEqual(info["channel_names"], NAMES)
        assert_array_equal(self.result(name), OURS)

    def test_imagej_hyperstacks(self):
        for options in ({}, {"byteorder": ">"}, {"compression": "zlib"}, {"truncate": True}):
            with self.subTest(options):
                self.assert_is_the_hyperstack(self.imagej(**options))

    def test_ome_in_every_order(self):
        for order in itertools.permutations(range(3)):
            metadata = {
                "axes": "".join("TZC"[axis] for axis in order) + "YX",
                "PhysicalSizeX": 0.5,
                "PhysicalSizeY": 0.25,
                "PhysicalSizeZ": 2500,
                "PhysicalSizeZUnit": "nm",
                "TimeIncrement": 0.5,
                "TimeIncrementUnit": "min",
                "Channel": {"Name": NAMES},
            }
            with self.subTest(metadata["axes"]):
                data = HYPERSTACK.transpose(*order, 3, 4)
                self.assert_is_the_hyperstack(self.write(data, "a.ome.tif", metadata=metadata))

    def test_what_we_write_opens_with_its_axes_and_spacing(self):
        for name in ("b.tif", "b.ome.tif"):
            with self.subTest(name), tifffile.TiffFile(self.convert(self.imagej(), name)) as file:
                self.assertEqual(file.series[0].axes, "TZCYX")
                assert_array_equal(file.asarray(), HYPERSTACK)
                if file.is_ome:
                    pixels = tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]["Pixels"]
                    self.assertEqual([pixels["PhysicalSize" + a] for a in "ZYX"], [2.5, 0.25, 0.5])
                    self.assertEqual([channel["Name"] for channel in pixels["Channel"]], NAMES)
                else:
                    described = file.imagej_metadata
                    self.assertEqual((described["spacing"], described["unit"]), (2.5, "um"))
                    self.assertEqual(described["Labels"][:4], NAMES)
                    self.assertEqual(np.divide(*file.pages[0].tags["YResolution"].value), 4)
                    assert_array_equal(file.pages[23].asarray(), HYPERSTACK[-1, -1, -1])
                self.assert_is_the_hyperstack(name)

    def test_every_type_keeps_its_numbers(self):
        types = (np.uint8, np.int8, np.int16, np.int32, np.uint32, np.int64, np.float32)
        for dtype, name in itertools.product(types, ("b.tif", "b.ome.tif")):
            with self.subTest(dtype=dtype, name=name):
                data = noise((5, 6, 7), dtype)
                path = self.convert(self.write(data, metadata={"axes": "ZYX"}), name)
                assert_array_equal(tifffile.imread(path), data)
                assert_array_equal(self.result(name), data)

    def test_colour_stacks(self):
        data = noise((5, 6, 7, 3), np.uint8)
        for name in ("b.tif", "b.ome.tif"):
            source = self.write(data, photometric="rgb", metadata={"axes": "ZYXS"})
            with tifffile.TiffFile(self.convert(source, name)) as file:
                self.assertEqual(file.series[0].axes, "ZYXS")
                assert_array_equal(file.asarray(), data)
            assert_array_equal(self.result(name), data)

    def test_labels_stay_labels_and_never_merge(self):
        labels = np.zeros((5, 20, 20), np.uint32)
        labels[1:3, 2:9, 2:9], labels[2:5, 10:18, 3:9] = 20_000_001, 20_000_002
        path = self.convert(self.write(labels, metadata={"axes": "ZYX"}), "b.tif")
        assert_array_equal(tifffile.imread(path), labels)
        self.assertEqual(self.json("info", path)["role"], "labels")
        labels[0, 0, 0] = 2**32 - 1
        self.assertIn("could merge", self.refusal("info", self.write(labels)))

    def test_pages_with_no_names_are_times(self):
        name = self.write(HYPERSTACK[0, 0], metadata=None)
        self.assertEqual(self.json("info", name)["axes"], "TYX")
        self.assertIn("--axes", self.call("info", name).stderr)
        info = self.json("info", name, "--axes", "zyx", "--spacing", "2,0.5,0.5", "--unit", "um")
        self.assertEqual((info["axes"], info["spacing"]["z"], info["unit"]), ("ZYX", 2, "um"))
        assert_array_equal(self.result(name, flags=["--axes", "CYX"]), OURS[0, 0])
        self.assertIn("does not fit", self.refusal("info", name, "--axes", "TZYX"))

    def test_pages_and_projections_keep_times_and_channels_apart(self):
        name = self.imagej()
        assert_array_equal(self.result(name, flags=["--page", 6]), HYPERSTACK[0, 1, 1])
        assert_array_equal(self.result(name, flags=["--project", "max"]), OURS.max(1))
        mean = self.result(name, flags=["--project", "mean", "--page", "13-20"])
        assert_allclose(mean, OURS[1, :2].mean(0) / 65535, rtol=1e-6)

    def test_pyramids(self):
        data = noise((2, 64, 96))
        with tifffile.TiffWriter(self.folder / "a.ome.tif") as file:
            metadata = {"axes": "CYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5}
            file.write(data, subifds=1, tile=(32, 32), metadata=metadata)
            file.write(data[:, ::2, ::2], subfiletype=1, tile=(32, 32))
        assert_array_equal(self.result("a.ome.tif"), np.moveaxis(data, 0, -1))
        half = self.result("a.ome.tif", flags=["--level", 1])
        assert_array_equal(half, np.moveaxis(data[:, ::2, ::2], 0, -1))
        self.assertEqual(self.report["result"]["spacing"], {"y": 1, "x": 1})
        self.assertIn("no level 2", self.refusal("info", "a.ome.tif", "--level", 2))

    def test_a_large_plane_is_written_as_a_pyramid(self):
        data = noise((2, 1100, 4200), np.uint8)
        small = {"WARPLIGHT_HOST_MEMORY_MB": "16"}
        with tifffile.TiffFile(self.convert(data, "b.ome.tif", limits=small)) as file:
            levels = file.series[0].levels
            self.assertEqual([level.shape[-1] for level in levels], [4200, 2100, 1050, 525])
            assert_array_equal(levels[0].asarray(), data)
            means = data.reshape(2, 550, 2, 2100, 2).mean((2, 4))
            assert_allclose(levels[1].asarray(), means, atol=0.5)

    def test_each_image_of_an_ome_file_can_be_chosen(self):
        with tifffile.TiffWriter(self.folder / "a.ome.tif") as file:
            for data in (HYPERSTACK[0, :, 0], noise((5, 8, 9))):
                file.write(data, photometric="minisblack", metadata={"axes": "ZYX"})
        self.assertIn("image2", self.call("info", "a.ome.tif").stderr)
        second = self.result("a.ome.tif", flags=["--variable", "image2"])
        assert_array_equal(second, noise((5, 8, 9)))

    def test_a_stack_that_is_cut_off_is_refused_wherever_the_cut_is(self):
        for make in (
            self.imagej,
            lambda: self.imagej(truncate=True),
            lambda: self.write(HYPERSTACK, compression="zlib", metadata=None),
            lambda: self.write(HYPERSTACK, "a.ome.tif"),
        ):
            path = self.folder / make()
            whole = path.read_bytes()
            for share in (0.3, 0.6, 0.97):
                path.write_bytes(whole[: int(share * len(whole))])
                with self.subTest(name=path.name, share=share):
                    done = self.call("run", path.name, "-o", "b.npy")
                    if done.returncode == 0:  # Only directories that ImageJ needs not are lost.
                        assert_array_equal(np.load(self.folder / "b.npy"), OURS)
                    else:
                        self.assertRegex(done.stderr, f"{path.name}: .*(truncated|damaged)")

    def test_unequal_pages_are_refused(self):
        with tifffile.TiffWriter(self.folder / "a.tif") as file:
            for width in (9, 9, 8):
                file.write(noise((6, width)), metadata=None)
        self.assertIn("page 3 is 8×6", self.refusal("info", "a.tif"))
        self.assertEqual(self.json("info", "a.tif", "--page", 3)["width"], 8)

    def test_formats_of_one_plane_refuse_a_stack(self):
        self.assertIn("pick or project", self.refusal("run", self.imagej(), "-o", "b.png"))
