"""NumPy arrays, NIfTI files and folders of slices."""

import itertools

import nibabel
import numpy as np
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from program import ProgramTest, noise

AFFINE = np.array([[0, -0.8, 0, 90], [0.5, 0, 0, -120], [0, 0, 3, -70], [0, 0, 0, 1]])


class Arrays(ProgramTest):
    def test_axes_follow_from_the_shape(self):
        for axes, shape in {
            "YXC": (5, 6, 4),
            "ZYX": (3, 6, 5),
            "ZYXC": (3, 6, 5, 2),
            "TZYXC": (2, 3, 6, 5, 7),
        }.items():
            for order in "CF":
                data = np.asarray(noise(shape), order=order)
                assert_array_equal(self.result(data), data)
                self.assertEqual(self.report["result"]["axes"], axes)

    def test_any_order_of_axes_can_be_named(self):
        data = noise((3, 5, 6, 2), np.float32)
        for order in itertools.permutations(range(4)):
            axes = "".join("ZYXC"[axis] for axis in order)
            stored = np.ascontiguousarray(data.transpose(order)).astype(">f4")
            assert_array_equal(self.result(stored, flags=["--axes", axes]), data, axes)

    def test_a_series_says_how_to_get_its_axes_back(self):
        np.save(self.folder / "a.npy", noise((5, 6, 7)))
        self.assertIn(
            "--axes TYX", self.call("run", "a.npy", "--axes", "TYX", "-o", "b.npy").stderr
        )

    def test_sizes_are_checked_before_memory_is_taken(self):
        with (self.folder / "a.npy").open("wb") as file:
            header = {"descr": "<u2", "fortran_order": False, "shape": (5000, 5000, 5000)}
            np.lib.format.write_array_header_1_0(file, header)
        self.assertIn("a.npy: the file is truncated", self.refusal("info", "a.npy"))


class Nifti(ProgramTest):
    def save(self, data, name="a.nii", kind=nibabel.Nifti1Image):
        image = kind(data, AFFINE)
        image.header.set_xyzt_units("mm", "msec")
        image.header["pixdim"][4] = 1500
        nibabel.save(image, self.folder / name)
        return name

    def test_both_versions_packed_or_not(self):
        data = noise((7, 6, 5, 2), np.int16)
        for kind in (nibabel.Nifti1Image, nibabel.Nifti2Image):
            for name in ("a.nii", "a.nii.gz"):
                assert_array_equal(self.result(self.save(data, name, kind)), data.T)
                info = self.report["result"]
                self.assertEqual(
                    (info["axes"], info["unit"], info["time_step_s"]), ("TZYX", "mm", 1.5)
                )
                assert_allclose(list(info["spacing"].values()), [3, 0.8, 0.5], rtol=1e-6)

    def test_scaling_and_byte_order(self):
        data = noise((7, 6, 5), np.float32) * 100 - 7
        header = nibabel.Nifti1Header(endianness=">")
        header.set_data_dtype(">i2")
        nibabel.save(nibabel.Nifti1Image(data, AFFINE, header), self.folder / "a.nii")
        expected = nibabel.load(self.folder / "a.nii").get_fdata().T
        assert_allclose(self.result("a.nii"), expected, atol=1e-5)

    def test_what_we_write_opens_in_the_same_place(self):
        data = noise((7, 6, 5, 2))
        for name in ("b.nii", "b.nii.gz"):
            image = nibabel.load(self.convert(self.save(data), name))
            assert_array_equal(image.dataobj, data)
            assert_allclose(image.affine, AFFINE, atol=1e-5)
            assert_allclose(image.header.get_zooms(), (0.5, 0.8, 3, 1.5), rtol=1e-6)
            self.assertEqual(image.header.get_xyzt_units(), ("mm", "sec"))

    def test_voxels_keep_their_place_through_geometric_steps(self):
        data = np.zeros((9, 8, 7), np.uint16)
        data[5, 3, 4] = 9
        steps = (
            "crop:x=2,y=1,width=6,height=6",
            "flip",
            "pick:z=2-6",
            "rotate:degrees=90,axis=x,filter=nearest",
        )
        for count in range(1, len(steps) + 1):
            image = nibabel.load(self.convert(self.save(data), "b.nii", *steps[:count]))
            found = np.argwhere(np.asarray(image.dataobj) == 9).mean(0)
            assert_allclose(
                image.affine @ [*found, 1], AFFINE @ [5, 3, 4, 1], atol=1e-4 if count < 4 else 1.6
            )

    def test_channels_and_colours(self):
        for data in (noise((3, 6, 5, 2)), noise((3, 6, 5, 3), np.uint8)):
            self.assertEqual(nibabel.load(self.convert(data, "b.nii")).shape[:3], (5, 6, 3))
            assert_array_equal(self.result("b.nii"), data)

    def test_a_file_that_is_cut_off_is_refused(self):
        for name in ("a.nii", "a.nii.gz"):
            path = self.folder / self.save(noise((17, 16, 15)), name)
            path.write_bytes(path.read_bytes()[:-40])
            self.assertIn(f"{name}: the file is truncated", self.refusal("info", name))


class Slices(ProgramTest):
    def write(self, planes, names):
        (self.folder / "in").mkdir(exist_ok=True)
        for plane, name in zip(planes, names, strict=True):
            tifffile.imwrite(self.folder / "in" / name, plane)

    def test_slices_are_in_the_order_of_their_numbers(self):
        data = noise((12, 6, 7))
        self.write(data, [f"Scan2_{8 + z}.{'TIF' if z % 2 else 'tif'}" for z in range(12)])
        for other in ("notes.txt", "Thumbs.db", "counts.csv", "._Scan2_9.tif"):
            (self.folder / "in" / other).write_text("1,2\n")
        assert_array_equal(self.result("in/"), data)
        self.assertEqual(self.report["result"]["axes"], "ZYX")
        self.assertIn("overwritten", self.refusal("run", "in", "-o", "in/Scan2_8.tif"))

    def test_names_can_give_times_planes_and_channels(self):
        data = noise((2, 3, 2, 6, 7))
        names = [f"cell_t{t:02}_z{z:03}_ch{c}.tif" for t, z, c in np.ndindex(2, 3, 2)]
        self.write(data.reshape(-1, 6, 7), names)
        assert_array_equal(self.result("in"), np.moveaxis(data, 2, -1))
        (self.folder / "in" / names[5]).unlink()
        self.assertIn("slices are missing", self.refusal("info", "in"))

    def test_gaps_strangers_and_other_sizes_are_named(self):
        self.write(noise((3, 6, 7)), ["a1.tif", "a2.tif", "a4.tif"])
        self.assertIn("slice 3 is missing, between a2.tif and a4.tif", self.refusal("info", "in"))
        self.write(noise((1, 6, 8)), ["a3.tif"])
        self.assertIn("a3.tif is a 8×6", self.refusal("info", "in"))
        self.write(noise((1, 6, 7)), ["overview.tif"])
        self.assertIn("overview.tif", self.refusal("info", "in"))
