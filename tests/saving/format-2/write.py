"""Wrote saved.tar.xz. A release that has used format 2 must never run it again.

The archive holds the saved files, and in facts.json how each original went on without being saved.
"""

import json
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

from moadrift import Live, make_detector
from moadrift.cli import app
from moadrift.detectors import REGISTRY
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
import going_on  # noqa: E402
from saved_streams import CountingIKS, FarOut, Jump, NearestMean, feed, rows  # noqa: E402

SMALL = {"reference_size": 100, "window": 50, "batch": 100}
LIVE = {
    "budget": {"lang": "java"},
    "frugal": {"lang": "python", "detector": "frugal"},
    "replace": {"lang": "java", "handling": "replace"},
    "alpha-beta": {"lang": "python", "detector": "iks:window=100", "handling": "alpha-beta"},
    "sampled": {"lang": "java", "detector": "sampled"},
    "regressor": {"lang": "python"},
}
GRID = """streams = [{ path = "moa:generators.SEAGenerator", change_points = [1000] }]
detectors = ["multiscale", "frugal", "moa:DDM"]
models = ["hoeffding-tree"]
rows = 1500
memory = false
"""


def specs():
    """Each detector under both presets, with short windows where it takes them."""
    for name, kind in REGISTRY.items():
        params = kind().get_params()
        for preset in ["default", "paper"][: 1 + ("preset" in params)]:
            given = {"preset": preset} if "preset" in params else {}
            try:
                made = kind(**given, **{key: SMALL[key] for key in SMALL if key in params})
                made.own_model or feed(made.clone(), rows(1, 1))
            except ValueError:
                made = kind(**given)
            yield f"{name}-{preset}", made.spec


def detectors():
    for name, spec in specs():
        for lang in ("python", "java"):
            yield f"{name}.{lang}", make_detector(spec, lang, model=NearestMean())
    yield "own.python", FarOut(limit=5)
    yield "own-subclass.python", CountingIKS(window=100)
    yield "own-row-by-row.python", make_detector(Jump())


def write_detector(name, detector):
    detector.own_model or feed(detector, rows(1, 633))
    detector.save(name)
    return going_on.detector_goes_on(detector)


def write_live(name, options):
    regresses, training = "regressor" in name, rows(1, 200)
    numbers = make_column_transformer(("passthrough", ["a", "b"]))
    model = make_pipeline(numbers, LinearRegression()) if regresses else NearestMean()
    targets = going_on.targets(training, regresses)
    live = Live(model.fit(training, targets), training, targets, **options)
    going_on.serve(live, range(20), regresses)
    live.save(name)
    return going_on.live_goes_on(live, regresses)


def write_detect_state(name, lang):
    log = going_on.log()
    first = going_on.detected(log[: going_on.NIGHT], "--lang", lang, "--state", name)
    return going_on.detected(log, "--lang", lang)[len(first) :]


def write_all():
    facts = {"detectors": {name: write_detector(name, made) for name, made in detectors()}}
    for kind, options in LIVE.items():
        name = f"live-{kind}.{options['lang']}"
        facts.setdefault("live", {})[name] = write_live(name, options)
    for lang in ("python", "java"):
        name = f"detect.{lang}"
        facts.setdefault("detect", {})[name] = write_detect_state(name, lang)
    going_on.monitored(going_on.log()[: going_on.NIGHT], "monitor.python")
    facts["monitor"] = going_on.monitored(going_on.log())
    Path("grid.toml").write_text(GRID)
    app(["bench", "grid.toml", "--out", "results"], standalone_mode=False)
    Path("facts.json").write_text(json.dumps(facts))


with tempfile.TemporaryDirectory() as folder, chdir(folder):
    write_all()
    with tarfile.open(HERE / "saved.tar.xz", "w:xz", preset=9) as archive:
        for path in sorted(Path().rglob("*")):
            if path.is_file() and not path.name.endswith((".lock", ".html", "log.csv")):
                entry = tarfile.TarInfo(path.as_posix())
                entry.size = path.stat().st_size
                with path.open("rb") as file:
                    archive.addfile(entry, file)
