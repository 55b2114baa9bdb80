"""L-CODE's SHAP values, beside those of the shap package."""

import numpy as np
import pytest
from moadrift import make_detector
from moadrift.stats.shap.forest import DEPTH, Condition, Leaf
from moadrift.stats.shap.tree_shap import TreeShap
from sklearn.ensemble import RandomForestClassifier


def leaves(tree, trees, node=0, path=None):
    path, feature, cover = path or {}, tree.feature[node], tree.weighted_n_node_samples
    if feature < 0:
        yield Leaf(path, tree.value[node, 0] / trees)
        return
    (low, high, share), cut = path.get(feature, Condition()), int(tree.threshold[node])
    sides = {tree.children_left[node]: (low, cut), tree.children_right[node]: (cut + 1, high)}
    for child, bounds in sides.items():
        condition = Condition(*bounds, share * cover[child] / cover[node])
        yield from leaves(tree, trees, child, path | {feature: condition})


@pytest.mark.parametrize("features", [1, 3, 12])
def test_shap_values_are_those_of_the_shap_package(features):
    shap = pytest.importorskip("shap")
    random = np.random.default_rng(features)
    bins = random.integers(20, size=(400, features))
    classes = (bins[:, :3].sum(axis=1) + random.integers(5, size=400)) // 7 % 3
    forest = RandomForestClassifier(5, max_depth=DEPTH, random_state=0).fit(
        bins[:300], classes[:300]
    )
    ours = TreeShap([leaf for each in forest for leaf in leaves(each.tree_, len(forest))])
    np.testing.assert_allclose(
        ours.of(bins), shap.TreeExplainer(forest).shap_values(bins), atol=1e-9
    )


@pytest.mark.parametrize("lang", ["java", "python"])
def test_it_names_features_that_begin_to_go_together_after_a_reference_of_one_class(lang):
    rows = np.random.default_rng(0).normal(size=(6000, 4))
    rows[4000:, 3] = rows[4000:, 2]
    predictions = (rows[:, 2] + rows[:, 3] > 0) & (np.arange(6000) >= 1000)
    first, *_ = make_detector("lcode", lang).detect(rows, predictions)
    assert first.row > 4000
    assert first.features and set(first.features) <= {2, 3}
