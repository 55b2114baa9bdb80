package moa.classifiers.core.driftdetection;

import java.io.Serializable;
import java.util.List;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.WindowStatistic;

/** A control chart of a classifier's uncertainty (Kim and Park, IEICE Transactions 2017). */
public class KimPark extends AbstractConfidenceDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption reference = ParamOption.choice("reference", 'f', List.of("fixed", "previous"),
      "Compare with the first rows, or with those just before the window.");
  public ParamOption threshold = ruleOption("threshold", 100,
      "the rise in standard errors of the window's mean").reconstructed(preset, 1);

  public KimPark() {
    super(250, 250, 20);
    referenceSize.reconstructed(preset, 100);
    window.reconstructed(preset, 100);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Alarms when the model's probabilities move away from certainty, by a z-test of their "
        + "mean.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(threshold);
  }

  @Override
  protected Comparison<?> calibrated(double[][] first) {
    boolean moving = reference.is("previous");
    double share = window.value() / referenceSize.value();
    // A row that leaves the window moves a moving reference too, so tests differ sooner.
    double span = window.value() * (1 + share) / (moving ? 1 + share + share * share : 1);
    return new Comparison<>(new MeanRise(first, window.intValue(), moving, true),
        new FixedThreshold(Calibration.zQuantile(level(span, 1))));
  }

  @Override
  protected Comparison<?> published(double[][] first) {
    return new Comparison<>(new MeanRise(first, window.intValue(), reference.is("previous"), false),
        new FixedThreshold(threshold.value()));
  }

  /** The sum of some rows' squared distances from certainty, and that of their squares. */
  private record Sums(double total, double squares, int count) implements Serializable {
    static Sums of(double[][] rows, int from, int count) {
      double total = 0;
      double squares = 0;
      for (int row = from; row < from + count; row++) {
        double confidence = rows[row][0];
        double doubt = confidence >= 1 ? 0 : confidence > 0 ? 1 - confidence : 1;
        double score = 2 * doubt * doubt;
        total += score;
        squares += score * score;
      }
      return new Sums(total, squares, count);
    }

    Sums plus(Sums other) {
      return new Sums(total + other.total, squares + other.squares, count + other.count);
    }
  }

  /** The rise of the window's mean score, in standard errors of one mean or, pooled, of both. */
  private static final class MeanRise extends WindowStatistic {
    private static final long serialVersionUID = 1L;

    private final Sums fixed;
    private final boolean moving;
    private final boolean pooled;

    MeanRise(double[][] reference, int window, boolean moving, boolean pooled) {
      super(window);
      fixed = Sums.of(reference, 0, reference.length);
      this.moving = moving;
      this.pooled = pooled;
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      int size = fixed.count;
      Sums before = moving ? Sums.of(rows.latest(size + window), 0, size) : fixed;
      Sums after = Sums.of(rows.latest(window), 0, window);
      Sums all = pooled ? before.plus(after) : before;
      double variance = Math.max(
          Calibration.MARGIN, (all.squares - all.total * all.total / all.count) / (all.count - 1));
      double error = Math.sqrt(variance * all.count / ((double) size * window));
      return (after.total / window - before.total / size) / error;
    }

    @Override
    public int rowsSinceChange() {
      return 0;
    }
  }
}
