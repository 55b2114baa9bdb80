"""Semi-supervised adaptive novel class detection (Haque, Khan and Baron, AAAI 2016)."""

import numpy as np

from moadrift.core.contract import Alarm, Block, Floats, Ints, Setting, check_kept
from moadrift.core.detector import Growth
from moadrift.core.params import Param, choice
from moadrift.core.pipeline import EventSink, Pipeline
from moadrift.detectors.bdcp import ChangeTestParams
from moadrift.stats import rng
from moadrift.stats.ensembles import novelty
from moadrift.stats.ensembles.cluster_ensemble import ClusterEnsemble
from moadrift.stats.ensembles.cluster_model import ClusterModel
from moadrift.stats.space.min_max import MinMax

FIRST_CLUSTERS = 50
# Predictions past a change are wasted, so it looks only this far ahead.
STEP = 256


class SAND(ChangeTestParams, Pipeline):
    """Clustering models that ask for labels when unsure, and refit when confidence falls.

    A sure row is labelled with its own prediction. A new model is fitted on the buffer at a change,
    when outliers form a new class, and when the buffer is full.

    Examples:
        >>> from moadrift import evaluate
        >>> result = evaluate("moa:generators.SEAGenerator", SAND(), rows=1500)
        >>> result.accuracy > 0.7, result.req_labels <= 0.5
        (True, True)

    References:
        Haque, Khan and Baron, AAAI 2016.
    """

    needs = "labels"
    warms_up = True
    growth = Growth(time="window", memory="features window")

    models: Param[int] = Param(6, 1, 100, "The size of the ensemble.")
    tau: Param[float] = Param(0.9, 0, 1, "A label is wanted when the confidence is at most this.")
    budget: Param[float] = Param(
        0.5, 0, 1, "The largest share of labels that it may have requested at any row.", paper=1.0
    )
    cluster_size: Param[int] = Param(25, 2, 1e4, "Rows for each cluster of a new model.", paper=50)
    rounds: Param[int] = Param(
        3, 1, 1000, "The most rounds of clustering.", paper=100, published=False
    )
    rules: Param[str] = choice(
        ("revised", "published"),
        "The rules for confidence, warm-up, replacing models and new classes.",
        paper="published",
    )

    def start(self, setting: Setting) -> None:
        check_kept(self.window, setting.width)
        self._nominal_flags = np.array(setting.nominal)
        self._rng = rng.seeded(setting.seed)
        self._ensemble = ClusterEnsemble(self.models, self.rules == "published")
        self._test = self.change_test(gate=self.tau)
        self._kept = np.zeros((self.window, setting.width))
        self._labels = np.zeros(self.window)
        self._outliers = np.zeros(self.window, bool)
        self._requested = self._new_outliers = 0

    def train(self, training: Block) -> None:
        self._scaler = MinMax(training.rows, tuple(self._nominal_flags))
        self._row = self._first_row = len(training)
        known = training.labelled()
        known.rows = self._scaler.apply(known.rows)
        chunk = max(1, len(known) // self.models)
        for model in range(min(self.models, len(known))):
            if self.rules == "published":
                self._add_model(known[model * chunk : (model + 1) * chunk], FIRST_CLUSTERS, True)
            else:
                self._add_model(known, min(FIRST_CLUSTERS, len(known) // self.cluster_size), True)

    def advance(self, rows: Floats, events: EventSink) -> Floats:
        events.switch_to("predict")
        scaled = self._scaler.apply(rows[: min(STEP, self._test.room)])
        predictions, confidences, watched, outliers = self._ensemble.vote(scaled)

        events.switch_to("detect")
        # Without a delay before predicting, the published novelty test changes nothing.
        outliers &= self.rules == "revised"
        to_check = 1 + np.searchsorted(outliers.cumsum(), novelty.QUORUM + 1 - self._new_outliers)
        start = self._test.size
        self._change = self._test.add(watched[:to_check])
        if self._change:
            events.alarm(self._change.after(self._row))

        events.switch_to("handle")
        new, done = slice(start, self._test.size), self._test.size - start
        unsure = confidences[:done] <= self.tau
        self._kept[new], self._outliers[new] = scaled[:done], outliers[:done]
        # A sure row keeps its prediction as its label; an unsure one has none until answered.
        self._labels[new] = np.where(unsure, np.nan, predictions[:done])
        self._new_outliers += int(outliers[:done].sum())
        events.request(self._within_budget(self._row + np.flatnonzero(unsure)))
        self._row += done
        return predictions[:done]

    def _within_budget(self, wanted: Ints) -> Ints:
        """After each wanted row, the count is one more than before, or else all that is allowed."""
        allowed = np.floor(self.budget * (wanted + 1 - self._first_row)).astype(int)
        unlimited = self._requested + 1 + np.arange(len(wanted))
        counts = unlimited + np.minimum.accumulate(np.minimum(0, allowed - unlimited))
        granted = wanted[np.diff(counts, prepend=self._requested) > 0]
        self._requested += len(granted)
        return granted

    def receive(self, rows: Ints, labels: Floats, events: EventSink) -> None:
        events.switch_to("handle")
        self._labels[rows - self._row + self._test.size] = labels
        if self._change:
            self._update(self._test.outdated, events)
        elif self._found_new_class(events) or self._test.room == 0:
            self._update(self._test.size // 2, events)

    def _found_new_class(self, events: EventSink) -> bool:
        if self._new_outliers <= novelty.QUORUM:
            return False
        events.switch_to("detect")
        self._new_outliers, models = 0, self._ensemble.models
        known = np.isin(self._labels, np.concatenate([model.classes for model in models]))
        undecided = self._kept[self._outliers & ~known]
        novel = novelty.count(undecided, models, self._nominal_flags, self._rng)
        if novel > novelty.QUORUM:
            events.alarm(Alarm(self._row - 1, novel, novelty.QUORUM))
        events.switch_to("handle")
        return novel > novelty.QUORUM

    def _update(self, outdated: int, events: EventSink) -> None:
        """Fits a model on the whole buffer, then drops its oldest rows."""
        size = self._test.size
        if not np.isnan(self._labels[:size]).all():
            self._add_model(
                Block(self._kept, self._labels)[:size], size // self.cluster_size, False
            )
            events.refitted()
        self._test.drop(outdated)
        for column in (self._kept, self._labels):
            column[: size - outdated] = column[outdated:size]
        if self.rules == "revised":
            # Other models are watched now; a change of models must not pass for a change of data.
            self._test.refill(self._ensemble.vote(self._kept[: self._test.size]).watched)
        self._outliers[:] = False
        self._new_outliers = 0

    def _add_model(self, training: Block, clusters: int, first: bool) -> None:
        model = ClusterModel(training, self._nominal_flags, clusters, self.rounds, self._rng)
        self._ensemble.add(model, training, first)

    def peek(self, rows: Floats) -> Floats:
        return self._ensemble.vote(self._scaler.apply(rows)).labels
