package moa.classifiers.core.driftdetection;

import java.util.List;
import moadrift.core.InputException;
import moadrift.plugin.ParamOption;
import moadrift.stats.LatestRows;
import moadrift.stats.series.HistogramChange;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.Scale;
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
    return new Comparison<>(
        new Splits(reference, window.intValue(), longest.intValue(), 0), new FixedThreshold(limit));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    double limit = -Math.log(alpha.value());
    return new Comparison<>(new Splits(reference, window.intValue(), longest.intValue(), limit),
        new FixedThreshold(limit));
  }

  /** The score of the best split of the values since the last change. */
  private static final class Splits extends WindowStatistic {
    private static final long serialVersionUID = 1L;

    private final HistogramChange change;

    Splits(double[][] reference, int window, int longest, double publishedLimit) {
      super(window);
      change = new HistogramChange(reference.length, window, longest, publishedLimit);
      change.follow(reference);
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      return change.follow(rows.latest(fresh));
    }

    @Override
    public Scale scale() {
      return Scale.SQUARED;
    }

    /** A large change is found before its split can be tried, so the default keeps no rows. */
    @Override
    public int rowsSinceChange() {
      return change.isPublished() ? SAME_REFERENCE : 0;
    }
  }
}
