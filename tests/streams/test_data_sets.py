"""Downloads, against a server of our own on loopback."""

import gzip
import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from moadrift import InputError, evaluate, read_stream
from moadrift.streams.catalogue import CATALOGUE
from support import DEMO, TREE, step_frame

HEADERLESS = step_frame().to_csv(index=False, header=False).encode()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Points a data set at the local server, which serves the given contents."""
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.setenv("MOADRIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("MOADRIFT_DATA", raising=False)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)
    )
    threading.Thread(target=server.serve_forever, args=[0.01]).start()

    def published(name, *contents):
        files = []
        for (file, _, known), content in zip(CATALOGUE[name].files, contents, strict=True):
            (site / file).write_bytes(content)
            sha256 = known and hashlib.sha256(content).hexdigest()
            files.append((file, f"http://127.0.0.1:{server.server_port}/{file}", sha256))
        monkeypatch.setitem(CATALOGUE, name, replace(CATALOGUE[name], files=tuple(files)))
        return site / files[0][0]

    yield published
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("name", "content", "original"),
    [
        ("insects", zipped({"Insects.data": HEADERLESS}), step_frame()),
        ("covertype", gzip.compress(HEADERLESS), step_frame()),
        ("electricity", zipped({"elecNormNew.arff": DEMO.read_text(), "__MACOSX/._": "x"}), DEMO),
    ],
    ids=["zipped CSV", "gzipped CSV", "zipped ARFF"],
)
def test_downloaded_once_with_credit(publish, caplog, name, content, original):
    served = publish(name, content)
    expected = evaluate(original, "iks", model=TREE)
    assert evaluate(name, "iks", model=TREE).agrees_with(expected)
    assert CATALOGUE[name].credit in caplog.text
    served.unlink()
    assert evaluate(name, "iks", model=TREE).agrees_with(expected)


def test_kdd_has_two_classes(publish):
    publish("kddcup99", gzip.compress(b"0,tcp,1.5,normal.\n2,udp,0.5,smurf.\n0,tcp,2,back.\n"))
    frame = read_stream("kddcup99")
    assert frame["class"].tolist() == ["normal", "intrusion", "intrusion"]
    assert frame["2"].tolist() == [1.5, 0.5, 2]


def test_uwave_joins_its_axes_row_by_row(publish):
    def axis(letter, offset):
        lines = [" ".join(map(str, [label, *np.full(315, offset + label)])) for label in range(8)]
        parts = {"TRAIN": lines[:3], "TEST": lines[3:]}
        return zipped(
            {f"UWaveGestureLibrary{letter}_{k}.txt": "\n".join(v) for k, v in parts.items()}
        )

    publish("uwave", axis("X", 0.1), axis("Y", 0.2), axis("Z", 0.3))
    frame = read_stream("uwave")
    assert frame.shape == (8, 316)
    np.testing.assert_allclose(frame.Z104, frame["class"] + 0.3)


@pytest.mark.parametrize(
    ("name", "served", "message"),
    [("covertype", b"altered", "SHA256"), ("covertype", None, "404"), ("airlines", b"<p>", "zip")],
)
def test_a_bad_download_is_refused_and_not_kept(publish, tmp_path, name, served, message):
    file = publish(name, gzip.compress(HEADERLESS))
    file.write_bytes(served) if served else file.unlink()
    with pytest.raises(InputError, match=message):
        read_stream(name)
    assert list((tmp_path / "cache/data").iterdir()) == []


def test_a_local_folder_stands_in(publish, tmp_path, monkeypatch):
    official = publish("covertype", gzip.compress(HEADERLESS))
    official = official.rename(tmp_path / official.name)
    assert read_stream("covertype", data=tmp_path).shape == (2000, 4)
    official.write_bytes(b"altered")
    with pytest.raises(InputError, match="expected the SHA-256"):
        read_stream("covertype", data=tmp_path)
    (tmp_path / "covertype.arff").write_text(DEMO.read_text())
    monkeypatch.setenv("MOADRIFT_DATA", str(tmp_path))
    assert read_stream("covertype").shape == (4000, 7)
