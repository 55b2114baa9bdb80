package moa.classifiers.core.driftdetection;

import java.util.List;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Setting;
import moadrift.plugin.ParamOption;
import moadrift.stats.Categories;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.histograms.QuantTree;
import moadrift.stats.series.EwmaChart;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.WindowStatistic;

/** QuantTree with a moving average (Frittoli, Carrera and Boracchi, ECML PKDD 2021). */
public class QTEWMA extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;
  private static final int SHORTEST_RUN = 100;

  public ParamOption bins = ParamOption.whole("bins", 'k', 32, 2, 128,
      "Bins, each with an equal share of the reference.");
  public ParamOption weight = ParamOption.real("weight", 'l', 0.02, 0.01, 0.3,
      "The newest row's weight in the shares.").paper(preset, 0.03);
  public ParamOption runLength = ParamOption.whole("run_length", 'a', 0, 0, 1_000_000_000,
      "If above 0, the expected rows from a new tree to a false alarm (ARL0), in place of"
      + " false_alarm_interval.").paper(preset, 1000);

  public QTEWMA() {
    super(500, 200, 20);
    window = ParamOption.whole("window", 'w', 200, 10, 100_000,
        "Rows in a window of the allowance for dependence.");
    referenceSize.paper(preset, 4096);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Watches Pearson's statistic of the fading shares of a QuantTree's bins.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(runLength);
  }

  @Override
  protected void checkParameters() {
    super.checkParameters();
    if (followsPaper() || dependence.is("ignore")) {
      ruleOut(followsPaper() ? runLength : dependence, window);
    }
    if (bins.intValue() > referenceSize.intValue()) {
      throw new InputException("qtewma: expected reference_size to be at least the %d bins, got %d",
          bins.intValue(), referenceSize.intValue());
    }
    if (followsPaper() && runLength.intValue() < SHORTEST_RUN) {
      throw new InputException("qtewma: expected run_length to be 0 or at least %d, got %d",
          SHORTEST_RUN, runLength.intValue());
    }
  }

  @Override
  public void start(Setting newSetting) {
    super.start(newSetting);
    double[] limits = limits();
    // This is the statistic when all rows fall in one bin.
    if (limits[limits.length - 1] >= bins.value() - 1) {
      throw new InputException("qtewma: %d bins can never reach the level asked for;"
          + " take more bins or a lower weight, or allow more false alarms", bins.intValue());
    }
  }

  @Override
  protected Comparison<?> calibrated(double[][] reference) {
    double[] limits = limits();
    return new Comparison<>(new BinShares(this, Block.of(reference), limits),
        new FixedThreshold(limits[limits.length - 1]));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    return calibrated(reference);
  }

  private double[] limits() {
    int size = referenceSize.intValue();
    int watched = followsPaper() ? runLength.intValue() : interval.intValue() - size;
    return EwmaChart.thresholds(
        size, bins.intValue(), weight.value(), Math.max(SHORTEST_RUN, watched));
  }

  /** The chart's peak since the last test. Its first rows are scaled to the lasting limit. */
  private static final class BinShares extends WindowStatistic {
    private static final long serialVersionUID = 1L;

    private final int stride;
    private final Rng rng;
    private final Categories categories;
    private final QuantTree tree;
    private final EwmaChart chart;
    private final double[] limits;
    private int early;

    BinShares(QTEWMA owner, Block reference, double[] limits) {
      super(owner.window.intValue());
      stride = owner.stride.intValue();
      rng = new Rng(owner.rng.below(Integer.MAX_VALUE));
      categories = new Categories(reference, owner.setting.nominal(), Categories.MOST_BINS);
      tree = new QuantTree(categories.of(reference, true), owner.bins.intValue(), rng);
      chart = new EwmaChart(reference.size(), owner.bins.intValue(), owner.weight.value());
      this.limits = limits;
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      Block added = categories.of(Block.of(rows.latest(fresh)));
      double peak = Double.NEGATIVE_INFINITY;
      for (int row = 0, last = limits.length - 1; row < fresh; row++) {
        double factor = early < last ? limits[last] / limits[early++] : 1;
        peak = Math.max(peak, chart.add(tree.binOf(added, row, rng)) * factor);
      }
      return peak;
    }

    @Override
    public double replay(LatestRows rows) {
      Block added = categories.of(Block.of(rows.latest(window)));
      EwmaChart other = chart.fresh();
      double peak = 0;
      for (int row = 0; row < window; row++) {
        peak = Math.max(peak, other.add(tree.binOf(added, row, rng)));
      }
      return peak;
    }

    @Override
    public Scale scale() {
      return Scale.SQUARED;
    }

    @Override
    public int rowsToFirstTest() {
      return stride;
    }

    @Override
    public int rowsSinceChange() {
      return 0;
    }
  }
}
