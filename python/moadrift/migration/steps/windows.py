"""Window tests, whose flat state is now a statistic and a threshold rule.

They never kept their reference's rows, only what they had fitted on them. That is regrouped here.
"""

import math
from typing import Any

import numpy as np

from moadrift.core.params import declared_params, resolve
from moadrift.detectors import REGISTRY
from moadrift.migration.old import Old, is_option
from moadrift.migration.upgrade import Upgrade, step
from moadrift.stats.closeness import Closeness
from moadrift.stats.space.exact import on_grid

_MEASURES = {
    "BNDM": ("CentredLogOdds", "LogOdds", "cuts tree means spreads"),
    "CSDDM": ("ClusteredAndersonDarling", "ClusteredAndersonDarling", "pca means ranges"),
    "HDDDM": ("Hellinger", "Hellinger", ""),
    "IBDD": ("UnalignedDifference", "", ""),
    "KDQ": ("LeafDivergence", "LeafDivergence", "trees"),
    "OCDD": ("OutlierShift", "OutlierShare", "svm"),
    "PCACD": ("ComponentArea", "ComponentArea", "pca ranges"),
    "SPLL": ("Mahalanobis", "ChiSquareTail", "axes centres centres_along"),
}
"""Each additive statistic's class by default, its class as published, and its fields."""

_REGROUPED = """
    age areas axes band cells centres centres_along codes cuts deviations distance graph grows
    has_reference image inflations last_distance left_window level limit line lines losses means
    mmd nominal_features origins own_squares past past_codes pca permutations ranges recent rise rng
    rows_above scaled scaler seed spreads steps svm totals tree trees values window_codes z
""".split()  # noqa: SIM905


class _Flat:
    """An old detector's parameters and fields, under names that suit both languages."""

    def __init__(self, old: Old) -> None:
        self.name, self.in_java = old.class_name, old.in_java
        self.fields = {key.lstrip("_"): value for key, value in old.as_dict().items()}
        kind: Any = REGISTRY[self.name.lower()]
        declared = declared_params(kind)
        options = [vars(x) for x in self.fields.values() if is_option(x)]
        given = {x["name"]: x["given"] for x in options} if old.in_java else self.fields
        self.fields |= resolve(declared, {key: given.get(key) for key in declared})
        self.published = any(self.fields[key] > 0 for key in kind.rule_params[:1])

    def __getattr__(self, name: str) -> Any:
        return self.fields.get(name)

    def own(self, class_name: str, **fields: Any) -> Old:
        """Makes an object of a class that the detector's own file defines."""
        return Old(f"{self.name}${class_name}" if self.in_java else class_name, **fields)

    def java(self, **fields: Any) -> dict[str, Any]:
        return fields if self.in_java else {}

    def python(self, **fields: Any) -> dict[str, Any]:
        return {} if self.in_java else fields


@step(*_MEASURES, "ABCD", "D3", "MMD", "NNDVI")
def window_test(old: Old, upgrade: Upgrade) -> Old:
    flat = _Flat(old)
    if flat.rng is None:  # never started
        return old.changed(drop=" ".join(_REGROUPED))
    comparison = None
    if flat.has_reference:
        statistic, rule = _PARTS.get(flat.name, _additive)(flat)
        parts = flat.java(statistic=statistic, rule=rule)
        comparison = Old("Comparison", **parts, **flat.python(tuple_items=[statistic, rule]))
    return old.changed(
        drop=" ".join(name if old.in_java else f"_{name}" for name in _REGROUPED),
        rng=flat.rng,
        **flat.java(comparison=comparison, closeness=Old("Closeness", latest=math.nan)),
        **flat.python(_closeness=Closeness()),
        **flat.python(
            _comparison=comparison, _null=None, nominal=flat.nominal_features, seed=flat.seed
        ),
    )


def _additive(old: _Flat) -> tuple[Old, Old]:
    statistic = Old(
        "SlidingSummary",
        scaler=old.scaler,
        measure=_measure(old),
        window=old.window,
        history=0 if old.published else 10 * old.window,
        past=old.past,
        past_codes=old.past_codes,
        **old.python(codes=old.codes, _end=0),
        **old.java(
            recent=old.recent, window_codes=old.window_codes, left_window=old.left_window or []
        ),
    )
    if old.published:
        return statistic, _published_rule(old)
    return statistic, Old("BootstrapThreshold", alpha=old.level, rng=old.rng, threshold=old.limit)


def _measure(old: _Flat) -> Old:
    *classes, names = _MEASURES[old.name]
    fields = {name: old.fields[name] for name in names.split() if name in old.fields}
    if old.cells:
        fields["bins"] = old.cells
    if old.name == "BNDM" and not old.published:
        fields["origins"] = old.origins
    if old.name == "CSDDM" and not old.in_java:
        fields["k_means"] = fields.pop("means")
    if old.name == "IBDD":
        fields["mean"] = on_grid(np.mean(old.image, axis=0))
    return old.own(classes[old.published], **fields)


def _published_rule(old: _Flat) -> Old:
    match old.name:
        case "HDDDM":
            last = old.last_distance if old.in_java else old.distance
            return old.own(
                "AdaptiveThreshold", gamma=old.gamma, steps=old.steps, last_distance=last
            )
        case "KDQ":
            run = {"rows": old.persistence * old.window, "rows_above": old.rows_above}
            return old.own("PersistentThreshold", threshold=old.limit, stride=old.stride, **run)
        case "PCACD":
            sums = {"areas": old.areas, "rise": old.rise}
            return old.own("CumulativeRise", threshold=old.threshold, **sums)
        case "BNDM":
            return _fixed(math.log(1 / old.threshold - 1))
        case "SPLL":
            return _fixed(-math.log10(old.alpha))
    return _fixed(old.threshold)


def _fixed(threshold: float) -> Old:
    return Old("FixedThreshold", threshold=threshold)


def _permutations(old: _Flat) -> Old:
    test = old.permutations
    z = test.deviations if old.in_java else test.z
    # With no halfway mark it draws its first rounds anew, which gives it an estimate.
    unknown = {"halfway": -math.inf, "estimate": math.inf}
    return test.changed("PermutationThreshold", drop="deviations", z=z, rng=old.rng, **unknown)


def _abcd(old: _Flat) -> tuple[Old, Old]:
    model = old.own("Reconstruction", scaler=old.scaler, pca=old.pca)
    fields = {"model": model, "losses": old.losses, "window": old.window // 4}
    if old.published:
        return old.own("BernsteinEvidence", **fields), _fixed(-math.log(old.alpha))
    earlier = old.reference_size // 2
    return old.own("AttributedEvidence", earlier=earlier, **fields), _permutations(old)


def _d3(old: _Flat) -> tuple[Old, Old]:
    statistic = old.own(
        "PooledAuc" if old.published else "BetterFoldAuc",
        old=old.reference_size,
        nominal=old.setting.nominal if old.in_java else old.nominal_features,
        **{name: old.fields[name] for name in ("window", "rng", "scaler", "age")},
        **old.java(stride=old.stride),
    )
    return statistic, _fixed(old.threshold if old.published else old.limit)


def _ibdd(old: _Flat) -> tuple[Old, Old]:
    if not old.published:
        return _additive(old)
    image = old.java(lines=old.lines, totals=old.totals) | old.python(image=old.image)
    sizes = {"window": old.window, "stride": old.stride}
    return old.own("ImageDifference", scaler=old.scaler, **sizes, **image), old.band


def _mmd(old: _Flat) -> tuple[Old, Old]:
    rule = old.own("KernelBootstrap", alpha=old.level, rng=old.rng, threshold=old.limit)
    return old.own("Discrepancy", scaler=old.scaler, window=old.window, mmd=old.mmd), rule


def _nndvi(old: _Flat) -> tuple[Old, Old]:
    statistic = old.own("DensityVariation", scaler=old.scaler, window=old.window, graph=old.graph)
    return statistic, _permutations(old)


_PARTS = {"ABCD": _abcd, "D3": _d3, "IBDD": _ibdd, "MMD": _mmd, "NNDVI": _nndvi}


@step("Scaler")
def scaler(old: Any, upgrade: Upgrade) -> Old:
    """Its columns still compare with the categories' own codes, until the next reference."""
    return old.changed(categories=None, dealt={}, fills=np.where(old.spans == 0, 0.5, 1.0))


@step("LossWindow")
def loss_window(old: Old, upgrade: Upgrade) -> Old:
    return old.changed(drop="inflation")


@step("Tally", lang="java")
def tally(old: Old, upgrade: Upgrade) -> Old:
    return old.changed("Summary", drop="cells")
