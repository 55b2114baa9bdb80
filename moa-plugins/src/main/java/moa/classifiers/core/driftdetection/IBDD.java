package moa.classifiers.core.driftdetection;

import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.InputException;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rows;
import moadrift.stats.space.Exact;
import moadrift.stats.space.GridPoints;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.MeanScore;
import moadrift.stats.windows.MovingBand;
import moadrift.stats.windows.WindowStatistic;

/** The image-based drift detector (Souza, Chowdhury and Mueen, IEEE BigData 2020). */
public class IBDD extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;
  private static final int SHUFFLES = 20;

  public ParamOption threshold = ruleOption("threshold", 100,
      "the deviations from its recent mean at which it alarms").paper(preset, 2);
  public ParamOption run = ParamOption.whole("run", 'm', 2, 1, 50,
      "With threshold: tests in a row that must pass it.");

  public IBDD() {
    referenceSize.reconstructed(preset, 300);
    window.reconstructed(preset, 300);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Watches the mean squared difference between the reference and the window, as two "
        + "images.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(threshold, run);
  }

  @Override
  protected void checkParameters() {
    super.checkParameters();
    if (followsPaper() && referenceSize.intValue() != window.intValue()) {
      throw new InputException("ibdd: the published rule compares images of one size: expected"
          + " reference_size to equal window (%d), got %d",
          window.intValue(), referenceSize.intValue());
    }
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    return new UnalignedDifference(rows);
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    Scaler scaler = new Scaler(reference, setting.nominal());
    double[][] image = scaler.apply(reference);
    double[] shuffled = Calibration.draws(SHUFFLES, () -> {
      int[] order = rng.subset(image.length, image.length);
      return IntStream.range(0, image.length)
          .mapToDouble(row -> Exact.squaredDistance(image[order[row]], image[row])).sum()
          / (image.length * image[0].length);
    });
    return new Comparison<>(new ImageDifference(scaler, image, stride.intValue()),
        new MovingBand(shuffled, threshold.value(), run.intValue()));
  }

  /**
   * The paper's statistic: the mean squared difference between the window and the reference. The
   * window starts as the reference, which is never renewed.
   */
  private static final class ImageDifference extends WindowStatistic {
    private static final long serialVersionUID = 1L;

    private final Scaler scaler;
    private final GridPoints lines;
    private final int stride;

    /** The squared differences so far, of the window in which the latest row has each line. */
    private final double[] totals;

    ImageDifference(Scaler scaler, double[][] image, int stride) {
      super(image.length);
      this.scaler = scaler;
      this.stride = stride;
      lines = new GridPoints(image);
      totals = new double[window];
      slide(image);
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      double[][] scaled = scaler.apply(rows.latest(fresh));
      slide(scaled);
      return totals[window - 1] / (window * scaled[0].length);
    }

    private void slide(double[][] scaled) {
      for (double[] distances : lines.squaredDistances(scaled)) {
        System.arraycopy(totals, 0, totals, 1, window - 1);
        totals[0] = 0;
        Exact.add(totals, 1, distances);
      }
    }

    @Override
    public int rowsToFirstTest() {
      return stride;
    }

    @Override
    public int rowsSinceChange() {
      return SAME_REFERENCE;
    }
  }

  /**
   * The same difference, less a constant, averaged over all orders of the reference's lines. That
   * is each row's squared distance from the mean line. Any one order would add noise, and would
   * fall in and out of step with a cycle.
   */
  private static final class UnalignedDifference extends MeanScore {
    private static final long serialVersionUID = 1L;

    private final double[] mean;

    UnalignedDifference(double[][] image) {
      mean = Exact.onGrid(Exact.mean(image));
    }

    @Override
    protected double[][] encode(double[][] rows) {
      return Rows.map(
          rows, row -> new double[] {Exact.onGrid(Exact.squaredDistance(row, mean) / row.length)});
    }
  }
}
