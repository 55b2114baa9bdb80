"""Today's files: their header, their plain state, and the twins that share them."""

import json
import subprocess
from collections import Counter, deque
from importlib import import_module
from pkgutil import walk_packages
from types import SimpleNamespace

import cbor2
import moadrift
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from moadrift import InputError, load_detector, make_detector
from moadrift.bridge import JARS
from moadrift.bridge.jvm import java
from moadrift.bridge.toolchain import java_home
from moadrift.core import saving, state
from moadrift.core.detector import Detector
from moadrift.detectors import REGISTRY
from saved_streams import feed, rows
from support import step

STANDALONE = [name for name, kind in REGISTRY.items() if not kind.own_model]
PORTABLE = [name for name, kind in REGISTRY.items() if kind.portable]


def saved(path, spec="periodic:every=7", lang="python"):
    detector = make_detector(spec, lang)
    feed(detector, rows(1, 30))
    detector.save(path)
    return path.read_bytes()


def test_the_header_can_be_read_as_text(tmp_path, lang):
    first, *lines = saved(tmp_path / "a", lang=lang).split(b"\n\n")[0].decode().splitlines()
    header = dict(line.split(": ", 1) for line in lines)
    assert first == "moadrift detector, format 2"
    assert (header["spec"], header["lang"]) == ("periodic:every=7", lang)
    assert header["version"] == moadrift.__version__
    assert "colour" in json.dumps(json.loads(header["schema"])["columns"])


def test_any_changed_byte_and_any_cut_is_refused(tmp_path):
    path = tmp_path / "a"
    whole = saved(path, lang="java")
    for place in [*range(40), *range(40, len(whole), 61), len(whole) - 1]:
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 3]) + whole[place + 1 :],
        ):
            path.write_bytes(damaged)
            with pytest.raises(InputError, match=str(path)):
                load_detector(path)
            with pytest.raises(java("moadrift.core.InputException")):
                java("moadrift.saved.SavedDetector").load(path)


def test_a_later_format_asks_for_an_upgrade(write):
    with pytest.raises(InputError, match="found 3; upgrade"):
        load_detector(write("a", "moadrift detector, format 3\n"))


def tags(node, seen):
    if isinstance(node, dict | list) and id(node) not in seen:
        seen.add(id(node))
        if isinstance(node, dict) and "$" in node:
            yield node["$"]
        for each in node.values() if isinstance(node, dict) else node:
            yield from tags(each, seen)


@pytest.mark.parametrize("name", STANDALONE)
def test_state_is_plain_data_and_goes_on_exactly(name, lang, tmp_path):
    detector = make_detector(name, lang)
    if name != "studd":  # whose student is a model
        feed(detector, rows(1, 1300))
    detector.save(tmp_path / "a")
    found = set(tags(cbor2.loads(saving.read(tmp_path / "a", "detector").body), set()))
    assert not found & {"pickle", "serialised", "guest"}
    resumed, changed = load_detector(tmp_path / "a"), rows(2, 450, True)
    if name != "studd":
        assert feed(resumed, changed) == feed(detector, changed)
    np.testing.assert_equal(resumed.statistic, detector.statistic)


def test_no_two_classes_share_a_tag():
    for package in state.PACKAGES:
        path = import_module(f"moadrift.{package}").__path__
        for module in walk_packages(path, f"moadrift.{package}."):
            import_module(module.name)
    counts = Counter(map(state.tag_of, set(state.our_classes())))
    assert [tag for tag, count in counts.items() if count > 1] == []


LEAVES = st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.text()
ARRAYS = arrays.arrays(
    st.sampled_from(["f8", "f4", "i8", "i4", "u8", "?"]),
    arrays.array_shapes(max_side=3, min_side=0),
)


@given(st.recursive(LEAVES, lambda x: st.lists(x, max_size=30) | st.dictionaries(st.text(), x)))
def test_java_reads_and_writes_cbor_as_the_library_does(plain):
    cbor = java("moadrift.state.Cbor")
    back = cbor2.loads(bytes(cbor.encode(cbor.decode(saving.encode(plain)))))
    assert repr(back) == repr(plain)


@given(ARRAYS, st.dictionaries(LEAVES, LEAVES, max_size=3))
def test_values_come_back_with_their_types_and_their_sharing(array, entries):
    value = [array, array, array.T, entries, (1, "a"), deque([2.5], 3), {1}, range(3)]
    back = state.restore(saving.decode(saving.encode(state.capture(value))))
    assert repr(back) == repr(value)
    assert back[0] is back[1] and back[0].flags.writeable
    assert np.isfortran(back[2]) == np.isfortran(array.T)


class Clashing(Detector):
    def start(self, setting):
        self.stream_width = self.params = 0
        self.values = []
        self.helper = SimpleNamespace(values=self.values, owner=self)


def test_a_users_fields_keep_their_names_and_what_they_share(tmp_path):
    detector = Clashing().fit([0.5, 1.5])
    detector.save(tmp_path / "a")
    back = load_detector(tmp_path / "a")
    assert back.params == back.stream_width == 0
    assert back.helper.values is back.values and back.helper.owner is back


def test_twins_whose_state_differs_refuse_each_others_file(tmp_path):
    saved(tmp_path / "a", "iks")
    with pytest.raises(InputError, match="saved in python and cannot go on in java"):
        load_detector(tmp_path / "a", lang="java")
    with pytest.raises(java("moadrift.core.InputException"), match="only Python"):
        java("moadrift.saved.SavedDetector").load(tmp_path / "a")


@pytest.mark.parametrize("name", PORTABLE)
@pytest.mark.parametrize("seen", [0, 37, 1300])
def test_either_twin_resumes_the_others_file(name, seen, lang, tmp_path):
    detector, other = make_detector(name, lang), {"java": "python", "python": "java"}[lang]
    detector.update_many(rows(1, seen))
    for frame in (rows(2, 1100), rows(3, 700, True), rows(4, 700)):
        detector.save(tmp_path / "a")
        resumed = load_detector(tmp_path / "a", lang=other)
        assert (resumed.lang, resumed.spec) == (other, detector.spec)
        found, expected = resumed.detect(frame), detector.detect(frame)
        assert [(x.row, x.start, x.names) for x in found] == [
            (x.row, x.start, x.names) for x in expected
        ]
        assert resumed.statistic == pytest.approx(detector.statistic, nan_ok=True)
    assert expected


RESUME = """
import java.nio.file.*;
import java.util.Arrays;
import moadrift.saved.SavedDetector;

public class Resume {
  public static void main(String[] files) throws Exception {
    for (String file : Arrays.copyOfRange(files, 1, files.length)) {
      SavedDetector saved = SavedDetector.load(Path.of(file));
      for (String line : Files.readAllLines(Path.of(files[0]))) {
        saved.detector().input(
            Arrays.stream(line.split(" ")).mapToDouble(Double::parseDouble).toArray());
        if (saved.detector().getChange()) {
          System.out.print(saved.detector().getAlarm().row() + " ");
        }
      }
      System.out.println();
      saved.save(Path.of(file));
    }
  }
}
"""


def test_a_jvm_with_no_python_goes_on_and_hands_back(write, tmp_path):
    values = np.r_[step(rows=2500), step(1, shift=0)]
    detectors = {tmp_path / name: make_detector(name) for name in PORTABLE}
    detectors[tmp_path / "iks"] = make_detector("iks:window=200", "java")
    for path, detector in detectors.items():
        detector.fit(values[:700]).update_many(values[700:900])
        detector.save(path)
    np.savetxt(tmp_path / "rows", values[900:2400])
    command = [java_home("bin/javac") / "bin/java", "-cp", JARS / "*", write("Resume.java", RESUME)]
    said = subprocess.run([*command, tmp_path / "rows", *detectors], capture_output=True, text=True)
    assert said.returncode == 0, said.stderr
    for line, (path, detector) in zip(said.stdout.splitlines(), detectors.items(), strict=True):
        assert [*map(int, line.split())] == detector.update_many(values[900:2400]) != []
        back = load_detector(path, lang=detector.lang)
        assert back.update_many(values[2400:]) == detector.update_many(values[2400:]) != []
