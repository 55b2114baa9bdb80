package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Rows;
import moadrift.stats.space.KdqTrees;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.HistogramDistance;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.SlidingSummary;
import moadrift.stats.windows.Summary;
import moadrift.stats.windows.ThresholdRule;
import moadrift.stats.windows.WindowStatistic;

/**
 * Change detection with a kdq-tree (Dasu, Krishnan, Venkatasubramanian and Yi, Interface 2006).
 */
public class KDQ extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;
  private static final int BOOTSTRAPS = 500;

  public ParamOption leaf = ParamOption.whole("leaf", 'l', 25, 1, 100_000,
      "The most reference rows in a leaf.").paper(preset, 100);
  public ParamOption group = ParamOption.whole("group", 'g', 3, 0, 1_000_000,
      "Features in each tree; 0 puts all in one.").paper(preset, 0);
  public ParamOption alpha = ruleOption("alpha", 0.5,
      "the level of the bootstrapped threshold").paper(preset, 0.01);
  public ParamOption persistence = ParamOption.real("persistence", 'P', 0.05, 0, 1,
      "With alpha: for what share of a window the threshold is passed.");

  public KDQ() {
    referenceSize.reconstructed(preset, 1000);
    window.reconstructed(preset, 1000);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Watches the Kullback-Leibler divergence between the rows' shares in the leaves of "
        + "kdq-trees.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha, persistence);
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    return new WindowDivergence(trees(rows));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    SlidingSummary divergence = inSample(reference, rows -> new LeafDivergence(trees(rows)));
    Supplier<int[]> sample = () -> rng.resample(reference.length, window.intValue());
    double[] draws =
        Calibration.draws(BOOTSTRAPS, () -> divergence.betweenPicks(sample.get(), sample.get()));
    Arrays.sort(draws);
    double quantile = draws[(int) Math.ceil((1 - alpha.value()) * BOOTSTRAPS) - 1];
    return new Comparison<>(divergence, new PersistentThreshold(
        quantile + Calibration.MARGIN, persistence.value() * window.value(), stride.intValue()));
  }

  private KdqTrees trees(double[][] rows) {
    int features = group.intValue() > 0 ? group.intValue() : rows[0].length;
    return new KdqTrees(rows, features, leaf.intValue());
  }

  /** The paper's statistic: the KL divergence between the rows' shares in each tree's leaves. */
  private static class LeafDivergence extends HistogramDistance {
    private static final long serialVersionUID = 1L;

    private final KdqTrees trees;

    LeafDivergence(KdqTrees trees) {
      super(trees.mostLeaves());
      this.trees = trees;
    }

    @Override
    protected Scale scale() {
      return Scale.SQUARED;
    }

    @Override
    protected double[][] encode(double[][] rows) {
      return Rows.map(rows, trees::leavesOf);
    }

    @Override
    protected double distance(Summary past, Summary recent, int tree) {
      double divergence = 0;
      for (int bin = 0; bin < bins; bin++) {
        double p = (past.counts(tree)[bin] + 0.5) / (past.rows() + bins / 2.0);
        double q = (recent.counts(tree)[bin] + 0.5) / (recent.rows() + bins / 2.0);
        divergence += p * Math.log(p / q);
      }
      return divergence;
    }
  }

  /**
   * The divergence the other way round, a G statistic, whose tail is that of a gamma. The paper's
   * leaps whenever a window happens to leave a leaf empty.
   */
  private static final class WindowDivergence extends LeafDivergence {
    private static final long serialVersionUID = 1L;

    WindowDivergence(KdqTrees trees) {
      super(trees);
    }

    @Override
    protected double distance(Summary past, Summary recent, int tree) {
      return super.distance(recent, past, tree);
    }
  }

  /** The paper's rule: the threshold must be passed for more than {@code rows} rows on end. */
  private static final class PersistentThreshold implements ThresholdRule<WindowStatistic> {
    private static final long serialVersionUID = 1L;

    private final double threshold;
    private final double rows;
    private final int stride;
    private int rowsAbove;

    PersistentThreshold(double threshold, double rows, int stride) {
      this.threshold = threshold;
      this.rows = rows;
      this.stride = stride;
    }

    @Override
    public Verdict judge(double value, WindowStatistic statistic) {
      rowsAbove = value > threshold ? rowsAbove + stride : 0;
      return new Verdict(value, rowsAbove > rows ? threshold : Double.POSITIVE_INFINITY);
    }
  }
}
