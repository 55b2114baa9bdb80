package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import moadrift.core.InputException;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.LatestRows;
import moadrift.stats.series.BetaChange;
import moadrift.stats.series.HistogramChange;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.ThresholdRule;
import moadrift.stats.windows.WindowStatistic;

/** The nonparametric change point test of Mustafa et al. (IEEE Big Data 2017). */
public class Mustafa extends AbstractConfidenceDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption longest = ParamOption.whole("longest", 'n', 1000, 30, HistogramChange.LONGEST,
      "The most rows kept.").reconstructed(preset, HistogramChange.LONGEST);
  public ParamOption alpha =
      ruleOption("alpha", 0.5, "the authors' score must pass -ln alpha").paper(preset, 0.001);

  public Mustafa() {
    super(100, 100, 20);
    referenceSize = ParamOption.whole("reference_size", 'r', 100, 20, 100_000,
        "The fewest rows before a split.");
    window = ParamOption.whole("window", 'w', 100, 10, 100_000, "The fewest rows after it.");
    stride.reconstructed(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Alarms when the histogram of the model's confidence differs on the two sides of some "
        + "row.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha);
  }

  @Override
  protected void checkParameters() {
    super.checkParameters();
    int both = referenceSize.intValue() + window.intValue();
    if (longest.intValue() < both) {
      throw new InputException(
          "mustafa: expected longest to be at least %d, got %d", both, longest.intValue());
    }
  }

  @Override
  protected Comparison<?> calibrated(double[][] reference) {
    // The best split can stay the same for as long as its rows are kept.
    double limit = HistogramChange.criticalRatio(
        longest.value(), reference.length, window.intValue(), level(longest.value() / 2, 1));
    return new Comparison<>(new Splits(reference, window.intValue(), longest.intValue(), false),
        new FixedThreshold(limit));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    return new Comparison<>(new Splits(reference, window.intValue(), longest.intValue(), true),
        new CutAtAlarm(-Math.log(alpha.value())));
  }

  /** The score of the best split of the values since the last change. */
  private static final class Splits extends WindowStatistic {
    private static final long serialVersionUID = 1L;

    private final int before;
    private final int longest;
    private final boolean published;
    private double[] values = {};
    private int split;

    Splits(double[][] reference, int window, int longest, boolean published) {
      super(window);
      before = reference.length;
      this.longest = longest;
      this.published = published;
      add(reference);
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      add(rows.latest(Math.min(fresh, longest)));
      HistogramChange best = HistogramChange.best(values, before, window, published);
      split = best.split();
      return best.score();
    }

    @Override
    public Scale scale() {
      return Scale.SQUARED;
    }

    /** A large change is found before its split can be tried, so the default keeps no rows. */
    @Override
    public int rowsSinceChange() {
      return published ? SAME_REFERENCE : 0;
    }

    private void add(double[][] rows) {
      int end = values.length + rows.length;
      values = Arrays.copyOfRange(values, Math.max(0, end - longest), end);
      for (int row = 0; row < rows.length; row++) {
        values[values.length - rows.length + row] = BetaChange.clamped(rows[row][0]);
      }
    }
  }

  /** At an alarm, drops the values up to the change. */
  private record CutAtAlarm(double threshold) implements ThresholdRule<Splits> {
    @Override
    public Verdict judge(double value, Splits splits) {
      if (value > threshold) {
        splits.values = Arrays.copyOfRange(splits.values, splits.split + 1, splits.values.length);
      }
      return new Verdict(value, threshold);
    }
  }
}
