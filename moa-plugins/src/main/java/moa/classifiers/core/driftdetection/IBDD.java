package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.stream.IntStream;
import moadrift.core.InputException;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Rows;
import moadrift.stats.series.MovingBand;
import moadrift.stats.space.Exact;
import moadrift.stats.space.GridPoints;
import moadrift.stats.tallies.Tally;

/** The image-based drift detector (Souza, Chowdhury and Mueen, IEEE BigData 2020). */
public class IBDD extends AbstractTallyTest {
  private static final long serialVersionUID = 1L;
  private static final int SHUFFLES = 20;

  public ParamOption threshold =
      ruleOption("threshold", "the deviations from its recent mean at which it alarms", 100, 2);
  public ParamOption run = ParamOption.whole("run", 'm', 2, 1, 50,
      "With threshold: tests in a row that must pass it.");

  private double[][] image;
  private double[] ownSquares;
  private int line;
  private GridPoints lines;

  /** The squared differences so far, of the window in which the latest row has each line. */
  private double[] totals;
  private MovingBand band;

  public IBDD() {
    super(new Sizes(300, 300, 1));
  }

  @Override
  public String getPurposeString() {
    return "The mean squared difference between the reference and the window, as two images.";
  }

  @Override
  protected boolean isPublished() {
    return threshold.value() > 0;
  }

  @Override
  protected void checkParameters() {
    if (isPublished() && referenceSize.intValue() != window.intValue()) {
      throw new InputException("ibdd: the published rule compares images of one size: expected"
          + " reference_size to equal window (%d), got %d",
          window.intValue(), referenceSize.intValue());
    }
  }

  @Override
  protected int fitCodes(double[][] rows) {
    image = rows;
    line = 0;
    double[] mean = Exact.onGrid(Exact.mean(rows));
    ownSquares = Arrays.stream(rows).mapToDouble(row -> Exact.squaredDistance(row, mean)).toArray();
    if (isPublished()) {
      lines = new GridPoints(rows);
      totals = new double[rows.length];
      band = new MovingBand(Calibration.draws(SHUFFLES,
          () -> difference(Rows.select(rows, rng.subset(rows.length, rows.length)))),
          threshold.value(), run.intValue());
    }
    return 0;
  }

  /** Less the line's own part, which would look like noise to the calibration. */
  @Override
  protected double[][] encode(double[][] rows) {
    for (double[] distances : isPublished() ? lines.squaredDistances(rows) : new double[0][]) {
      System.arraycopy(totals, 0, totals, 1, totals.length - 1);
      totals[0] = 0;
      Exact.add(totals, 1, distances);
    }
    return Rows.map(rows, row -> {
      double difference = Exact.squaredDistance(row, image[line]) - ownSquares[line];
      line = (line + 1) % image.length;
      return new double[] {Exact.onGrid(difference / row.length)};
    });
  }

  @Override
  protected Verdict published(Tally latest) {
    return band.judge(totals[totals.length - 1] / (image.length * image[0].length));
  }

  @Override
  protected int rowsToFirstTest() {
    return (isPublished() ? stride : window).intValue();
  }

  @Override
  protected int rowsKept() {
    return isPublished() ? SAME_REFERENCE : window.intValue();
  }

  private double difference(double[][] rows) {
    return IntStream.range(0, rows.length)
        .mapToDouble(row -> Exact.squaredDistance(rows[row], image[row])).sum()
        / (rows.length * rows[0].length);
  }
}
