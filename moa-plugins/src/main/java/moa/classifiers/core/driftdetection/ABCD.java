package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import moadrift.core.InputException;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.PermutationTest;
import moadrift.stats.Rows;
import moadrift.stats.series.LossWindow;
import moadrift.stats.space.Exact;
import moadrift.stats.space.Pca;
import moadrift.stats.space.Scaler;

/** The adaptive Bernstein change detector (Heyden et al., DMKD 2024). */
public class ABCD extends AbstractWindowTest {
  private static final long serialVersionUID = 1L;
  private static final int LEAST_ROWS = 60;
  private static final double NAMING_BOUND = 2.5;

  /** Losses are bounded, so with more than this no change would pass the limit. */
  private static final double MOST_INFLATION = 40;

  public ParamOption dependence = dependenceOption(preset);
  public ParamOption components = ParamOption.real("components", 'c', 0.5, 0, 0.99,
      "Principal components, as a share of the features.");
  public ParamOption bound = ParamOption.real("bound", 'm', 0.1, 1e-6, 1000,
      "The most that a loss is taken to differ from its mean.");
  public ParamOption alpha =
      ruleOption("alpha", "the Bernstein bound below which it alarms", 0.5, 0.002);

  private Scaler scaler;
  private Pca pca;
  private LossWindow losses;
  private PermutationTest permutations;

  public ABCD() {
    super(new Sizes(500, 1000, 50), new Sizes(100, 10_000, 1));
  }

  @Override
  public String getPurposeString() {
    return "Looks for the point at which the loss of reconstructing rows by PCA changed.";
  }

  @Override
  protected boolean isPublished() {
    return alpha.value() > 0;
  }

  @Override
  protected void checkParameters() {
    if (window.intValue() < 2 * LEAST_ROWS) {
      throw new InputException(
          "abcd: window must be at least %d, got %d", 2 * LEAST_ROWS, window.intValue());
    }
  }

  @Override
  protected int rowsToFirstTest() {
    return LEAST_ROWS;
  }

  @Override
  protected void takeReference(double[][] reference) {
    Halves halves = halves(reference);
    scaler = new Scaler(halves.fitting(), setting.nominal());
    double[][] scaled = scaler.apply(halves.fitting());
    pca = new Pca(scaled, (int) (components.value() * scaled[0].length), 1);
    double[][] errors = errors(halves.held());
    double inflation = Math.min(MOST_INFLATION,
        inflations(dependence, Rows.map(errors, row -> new double[] {Exact.sum(row)}))[0]);
    losses = new LossWindow(window.intValue(), bound.value(), inflation);
    if (!isPublished()) {
      Arrays.stream(errors).forEach(losses::add);
    }
    double z = Calibration.deviations(level(window.value(), 1));
    permutations = new PermutationTest(z, Calibration.ROUNDS, true);
  }

  @Override
  protected Verdict judge(double[][] newRows) {
    for (double[] row : errors(newRows)) {
      losses.add(row);
    }
    return isPublished() ? new Verdict(losses.evidence(), -Math.log(alpha.value()))
        : permutations.judge(losses.evidence(), () -> losses.permuted(rng));
  }

  @Override
  protected int[] moved(double limit) {
    return scaler.featuresOf(losses.byColumn(), -Math.log(NAMING_BOUND));
  }

  @Override
  protected int rowsKept() {
    return losses.rowsAfterSplit();
  }

  private double[][] errors(double[][] rows) {
    double[][] errors = pca.errors(scaler.apply(rows));
    for (double[] row : errors) {
      for (int i = 0; i < row.length; i++) {
        row[i] *= row[i];
      }
    }
    return errors;
  }
}
