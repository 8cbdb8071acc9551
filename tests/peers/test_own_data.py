"""The worked jobs, on files as other programs write them."""

import numpy as np
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from program import ProgramTest, noise
from scipy import io, sparse


class Stacks(ProgramTest):
    def stained(self, shape=(4, 16, 16)):
        data = noise((2, *shape))
        names = {"axes": "CZYX", "Channel": {"Name": ["GFP", "DAPI"]}}
        tifffile.imwrite(self.folder / "a.ome.tif", data, metadata=names, photometric="minisblack")
        return data

    def test_channels_are_listed_and_picked_by_name(self):
        data = self.stained()
        self.assertRegex(self.call("info", "a.ome.tif").stdout, r"(?s)GFP +DAPI.*1 stands for 65535")
        assert_array_equal(self.result("a.ome.tif", "pick:c=dapi"), data[1])
        self.assertIn("GFP and DAPI", self.refusal("run", "a.ome.tif", "--op", "pick:c=RFP"))

    def test_a_threshold_says_that_it_mixes_stains(self):
        self.stained()
        self.assertIn("pick:c=", self.json("run", "a.ome.tif", "--op", "threshold")["steps"][0]["notes"][0])
        self.assertNotIn("notes", self.json("run", "sample:cat", "--op", "threshold")["steps"][0])

    def test_it_says_so_in_tiles_too(self):
        self.stained((300, 256, 256))
        small = {"WARPLIGHT_HOST_MEMORY_MB": "32", "WARPLIGHT_GPU_MEMORY_MB": "32"}
        command = ("run", "a.ome.tif", "--op", "threshold:method=otsu")
        self.assertIn("tiles", self.json(*command, "--plan", limits=small)["nodes"][0])
        notes = self.json(*command, limits=small)["steps"][0]["notes"]
        self.assertEqual(sum("pick:c=" in note for note in notes), 1)

    def test_a_level_in_stored_units_is_refused_with_the_right_value(self):
        ramp = np.arange(2000, dtype=np.uint16).reshape(40, 50)
        Image.fromarray(ramp).save(self.folder / "a.tif")
        cure = self.refusal("run", "a.tif", "--op", "threshold:value=856").split()[-1]
        assert_array_equal(self.result("a.tif", f"threshold:{cure}") > 0, ramp > 856)

    def test_a_depth_that_imagej_leaves_out_is_noted(self):
        for extra, is_noted in (({}, True), ({"spacing": 1}, False)):
            facts = {"axes": "ZYX", "unit": "um"} | extra
            tifffile.imwrite(self.folder / "a.tif", noise((5, 8, 8)), imagej=True, resolution=(4, 4), metadata=facts)
            self.assertEqual("means 1 um" in self.call("info", "a.tif").stderr, is_noted)

    def test_a_spacing_along_z_makes_unnamed_pages_a_volume(self):
        tifffile.imwrite(self.folder / "a.tif", noise((5, 8, 8)), metadata=None)
        info = self.json("info", "a.tif", "--spacing", "1.5,0.5,0.5", "--unit", "um")
        self.assertEqual((info["axes"], info["spacing"]["z"]), ("ZYX", 1.5))
        self.assertEqual(self.json("info", "a.tif", "--spacing", "0.5,0.5")["axes"], "TYX")


class Photographs(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "in").mkdir()
        Image.fromarray(noise((40, 50), np.uint8)).save(self.folder / "in/grey.jpg")
        Image.fromarray(noise((40, 50, 3), np.uint8)).save(self.folder / "in/colour.jpg")

    def batch(self, step):
        report = self.json("batch", "in", "--op", step, "--out-dir", step, limits={"XDG_STATE_HOME": str(self.folder)})
        return report, sorted(file.name for file in (self.folder / step).iterdir())

    def test_a_grey_jpeg_stays_one_and_a_mask_does_not(self):
        self.assertEqual(self.batch("unsharp")[1], ["colour.jpg", "grey.jpg"])
        self.assertEqual(self.batch("threshold")[1], ["colour.png", "grey.png"])

    def test_notes_among_them_are_passed_over(self):
        (self.folder / "in/notes.txt").write_text("Bring the long lens.")
        (self.folder / "in/costs.csv").write_text("what,price\nfilm,12\n")
        report, written = self.batch("unsharp")
        self.assertEqual((report["failed"], len(report["passed_over"]), len(written)), (0, 2, 2))

    def test_no_result_replaces_what_is_passed_over(self):
        (self.folder / "in/grey.csv").write_text("mine")
        steps = ("--op", "threshold", "--op", "count")
        self.assertIn("would be overwritten", self.refusal("batch", "in", *steps, "--out-dir", "in", "--format", "csv"))
        self.assertEqual((self.folder / "in/grey.csv").read_text(), "mine")


class Systems(ProgramTest):
    def setUp(self):
        super().setUp()
        io.mmwrite(self.folder / "a.mtx", sparse.diags([2.0, 4, 5]))

    def test_b_as_pandas_writes_a_series(self):
        for end in ("\n", ",\n"):
            (self.folder / "b.csv").write_text(end.join([",0", "0,1.0", "1,2.0", "2,10.0", ""]))
            assert_allclose(self.result("a.mtx", "cg:with=b.csv").ravel(), [0.5, 0.5, 2])

    def test_a_b_of_its_own_making_is_noted(self):
        for step in ("cg", "solve"):
            self.assertIn("column of ones", self.json("run", "a.mtx", "--op", step)["steps"][0]["notes"][0])
