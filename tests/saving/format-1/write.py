"""Wrote saved.tar.xz, under release 0.1.0, with FarOut.java's jar in MOADRIFT_JARS.

The archive holds the saved files, and in facts.json what that release said of each.
"""

import json
import sys
import tarfile
import tempfile
from pathlib import Path

import moadrift
import numpy as np
from moadrift import Live, make_detector
from moadrift.detectors import Alarm, Detector, Param
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

sys.path.insert(0, str(Path(__file__).parent.parent))
from saved_streams import CountingIKS, FarOut, Jump, NearestMean, feed, labels, rows

assert moadrift.__version__ == "0.1.0"
FOLDER = Path(tempfile.mkdtemp())
SEEN = 295
SLIDING = "abcd bndm csddm d3 hdddm ibdd kdq kswin mmd nndvi ocdd pcacd spll".split()  # noqa: SIM905
BATCHED = ["cvm", "energy", "frugal", "ks", "mw", "ttest", "wasserstein"]
SPECS = {name: f"{name}:reference_size=160,window=60,stride=20" for name in SLIDING}
SPECS |= {name: f"{name}:batch=100" for name in BATCHED}
SPECS["abcd"] = "abcd:reference_size=100,window=200,stride=20"
SPECS |= {
    "iks": "iks:window=100",
    "bdcp": "bdcp:window=400",
    "c2d2": "c2d2:batch=100,shuffles=99",
    "md3": "md3:window=100",
    "studd": "studd:window=100,threshold=20",
    "never": "never",
    "periodic": "periodic:every=200",
    "sampled": "sampled:every=200",
}
MORE = {
    **{f"{name}-paper": f"{SPECS[name]},preset=paper" for name in [*SLIDING, "iks", "ks", "cvm"]},
    **{f"{name}-paper": f"{SPECS[name]},preset=paper" for name in ["bdcp", "md3", "studd"]},
    "ibdd-paper": "ibdd:reference_size=100,window=100,preset=paper",
    "c2d2-labels": "c2d2:batch=100,shuffles=99,form=labels",
    "iks-both": "iks:window=100,alpha=0.0001,false_alarm_interval=1000",
}
facts = {"detectors": {}, "live": {}}


class InScript(Detector):
    """Pickled with its code, as every class of a script or a notebook is."""

    limit = Param(6.0, 0, 100, "The greatest rise of the first feature.")

    def start(self, setting):
        self.first = None

    def scan(self, block):
        self.first = block.rows[:100, 0].mean() if self.first is None else self.first
        far = np.flatnonzero(block.rows[:, 0] - self.first > self.limit)
        return Alarm(int(far[0]), 1.0, self.limit) if len(far) else None


def made(spec, lang, model=None):
    if isinstance(spec, str) and spec.startswith("studd"):
        return make_detector(spec, lang, model=model or NearestMean())
    return make_detector(spec, lang) if isinstance(spec, str) else spec


def keep(name, detector, words=True, **more):
    name = f"{name}.{detector.lang}"
    detector.save(FOLDER / name)
    can_run = not detector.own_model
    facts["detectors"][name] = {
        "spec": detector.spec,
        "lang": detector.lang,
        "params": detector.get_params(),
        "rows_seen": detector.rows_seen,
        "feature_names": detector.feature_names,
        "statistic": detector.statistic,
        "alarm": detector.alarm,
        "words": words,
        "on_stable_rows": can_run and feed(detector.copy(), rows(2, 400), words),
        "on_changed_rows": can_run and feed(detector.copy(), rows(3, 400, True), words),
        **more,
    }
    return facts["detectors"][name]


def fed(detector, count=SEEN, changed=0, words=True):
    frame = rows(1, count)
    frame.loc[count - changed :, ["a", "b"]] += 5
    return detector, feed(detector, frame, words)


def write_detectors(lang):
    for name, spec in SPECS.items():
        usual = keep(name, fed(made(spec, lang))[0])
        keep(f"{name}-numbers", fed(made(spec, lang), words=False)[0], words=False)
        keep(f"{name}-filling", fed(made(spec, lang), 70)[0])
        # The change has begun in the window, but has raised no alarm yet.
        for changed in (90, 60, 45, 35, 25, 15, 10, 5):
            detector, alarms = fed(made(spec, lang), changed=changed)
            coming = feed(detector.copy(), rows(3, 400, True))
            if not alarms and coming and coming[:1] < usual["on_changed_rows"][:1]:
                keep(f"{name}-changing", detector)
                break
    for name, spec in MORE.items():
        keep(name, fed(made(spec, lang))[0])
    for name in ("iks", "hdddm", "sand", "pinage"):
        keep(f"{name}-unstarted", made(SPECS.get(name, f"{name}:preset=paper"), lang))
    for name in ("iks", "ks", "mmd"):
        keep(f"{name}-fitted", made(SPECS[name], lang).fit(rows(1, 300)))
    alarmed = made(SPECS["iks"], lang)
    feed(alarmed, rows(1, 200))
    next(row for row in rows(4, 200, True).to_dict("records") if alarmed.update(row))
    keep("iks-alarmed", alarmed)
    tree = made(SPECS["studd"], lang, "hoeffding-tree")
    keep("studd-tree", fed(tree, words=False)[0], words=False)


def write_live(name, lang, detector, kind="own", changed=True, share=None, **options):
    def shown(frame):
        return frame[["a", "b"]].to_numpy() if kind == "array" else frame

    encoder = make_column_transformer((OneHotEncoder(), ["colour"]), remainder="passthrough")
    models = {"own": NearestMean(), "array": GaussianNB()}
    model = models.get(kind) or make_pipeline(encoder, LogisticRegression())
    training = rows(1, 200)
    model.fit(shown(training), labels(training))
    live = Live(model, shown(training), labels(training), detector, lang=lang, **options)
    truth, given = list(labels(training)), {}
    for step in range(60):
        frame = rows(100 + step, 25, changed and step >= 12)
        truth += list(labels(frame))
        live.push(shown(frame))
        wanted = live.pending
        if step >= 10 and not changed:
            break
        if live.refits and step >= 20:
            wanted = wanted[: min(2, len(wanted) // 2)]
        if share:
            wanted = wanted[: int(share * len(wanted))]
        answers = {row: str(truth[row]) for row in wanted}
        live.label(answers)
        given |= answers
        if live.pending and (share or (live.refits and step >= 30)):
            break
    name = f"live-{name}.{lang}"
    live.save(FOLDER / name)
    facts["live"][name] = {
        "kind": kind,
        "changed": changed,
        "rows": len(truth),
        "pending": {row: str(truth[row]) for row in live.pending},
        "given": dict(list(given.items())[-5:]),
        "refits": live.refits,
        "req_labels": live.req_labels,
        "predictions": live.push(shown(rows(5, 50, changed))).predictions.tolist(),
    }


for lang in ("python", "java"):
    write_detectors(lang)
    write_live("frugal", lang, "frugal")
    write_live("frugal-early", lang, "frugal", changed=False)
    write_live("frugal-pipeline", lang, "frugal", "pipeline", budget=0.2)
    write_live("replace", lang, "iks:window=100")
    write_live("replace-waiting", lang, "iks:window=100", share=0.2)
    write_live("replace-half", lang, "iks:window=100", share=0.6)
    write_live("replace-array", lang, "periodic:every=300", "array")
    write_live("alpha-beta", lang, "iks:window=100", handling="alpha-beta")
    write_live("sampled", lang, "sampled")
    write_live("studd", lang, "studd:threshold=5")
    write_live("md3", lang, "md3:window=100", "array")
    write_live("hdddm", lang, SPECS["hdddm"], handling="budget")
write_live("own", "python", FarOut(limit=4.5))
keep("own", fed(FarOut(limit=5))[0])
keep("own-subclass", fed(CountingIKS(window=100))[0])
keep("own-row-by-row", fed(make_detector(Jump()))[0])
keep("own-in-script", fed(InScript(limit=4.5))[0], python=sys.version_info[:2])
keep("own", fed(make_detector("farout:limit=5"), 600)[0])

(FOLDER / "facts.json").write_text(json.dumps(facts, indent=1))
with tarfile.open(Path(__file__).with_name("saved.tar.xz"), "w:xz") as archive:
    for path in sorted(FOLDER.iterdir()):
        entry = tarfile.TarInfo(path.name)
        entry.size = path.stat().st_size
        with path.open("rb") as file:
            archive.addfile(entry, file)
