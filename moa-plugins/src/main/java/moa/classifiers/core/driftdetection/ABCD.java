package moa.classifiers.core.driftdetection;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import moadrift.core.InputException;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.Rows;
import moadrift.stats.space.Exact;
import moadrift.stats.space.Pca;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.LossWindow;
import moadrift.stats.windows.PermutationThreshold;
import moadrift.stats.windows.WindowStatistic;

/** The adaptive Bernstein change detector (Heyden et al., DMKD 2024). */
public class ABCD extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;
  private static final int LEAST_ROWS = 60;
  private static final double NAMING_BOUND = 2.5;

  /** Losses are bounded, so with more than this no change would pass the threshold. */
  private static final double MOST_INFLATION = 40;

  public ParamOption components = ParamOption.real("components", 'c', 0.5, 0, 0.99,
      "Principal components, as a share of the features.");
  public ParamOption bound = ParamOption.real("bound", 'm', 0.1, 1e-6, 1000,
      "The most that a loss is taken to differ from its mean.");
  public ParamOption alpha = ruleOption("alpha", 0.5,
      "the Bernstein bound below which it alarms").reconstructed(preset, 0.002);

  public ABCD() {
    super(500, 1000, 50);
    referenceSize.paper(preset, 100);
    window.reconstructed(preset, 10_000);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Looks for the point at which the loss of reconstructing rows by PCA changed.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(alpha);
  }

  @Override
  protected void checkParameters() {
    super.checkParameters();
    if (window.intValue() < 2 * LEAST_ROWS) {
      throw new InputException(
          "abcd: window must be at least %d, got %d", 2 * LEAST_ROWS, window.intValue());
    }
  }

  @Override
  protected Comparison<?> calibrated(double[][] reference) {
    Halves halves = Halves.of(reference);
    Reconstruction model =
        new Reconstruction(halves.fitting(), setting.nominal(), components.value());
    double[][] errors = model.squaredErrors(halves.held());
    LossWindow losses = lossWindow(errors);
    Arrays.stream(errors).forEach(losses::add);
    double z = Calibration.zQuantile(level(window.value(), 1, LEAST_ROWS));
    return new Comparison<>(new BernsteinEvidence(model, losses), new PermutationThreshold(z, rng));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    Reconstruction model = new Reconstruction(reference, setting.nominal(), components.value());
    LossWindow losses = lossWindow(model.squaredErrors(reference));
    return new Comparison<>(
        new BernsteinEvidence(model, losses), new FixedThreshold(-Math.log(alpha.value())));
  }

  private LossWindow lossWindow(double[][] errors) {
    double inflation = inflations(Rows.map(errors, row -> new double[] {Exact.sum(row)}))[0];
    return new LossWindow(window.intValue(), bound.value(), Math.min(MOST_INFLATION, inflation));
  }

  /** The paper's encoder and decoder: a PCA that keeps a share of the scaled columns. */
  private static final class Reconstruction implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Scaler scaler;
    private final Pca pca;

    Reconstruction(double[][] rows, boolean[] nominal, double components) {
      scaler = new Scaler(rows, nominal);
      double[][] scaled = scaler.apply(rows);
      pca = new Pca(scaled, (int) (components * scaled[0].length), 1);
    }

    double[][] squaredErrors(double[][] rows) {
      double[][] errors = pca.errors(scaler.apply(rows));
      for (double[] row : errors) {
        for (int i = 0; i < row.length; i++) {
          row[i] *= row[i];
        }
      }
      return errors;
    }
  }

  /** Minus the logarithm of Bernstein's bound, at the best split of the window of losses. */
  private static final class BernsteinEvidence extends WindowStatistic
      implements PermutationThreshold.Permutable {
    private static final long serialVersionUID = 1L;

    private final Reconstruction model;
    private final LossWindow losses;

    BernsteinEvidence(Reconstruction model, LossWindow losses) {
      super(LEAST_ROWS);
      this.model = model;
      this.losses = losses;
    }

    @Override
    public double follow(LatestRows rows, int fresh) {
      for (double[] row : model.squaredErrors(rows.latest(fresh))) {
        losses.add(row);
      }
      return losses.evidence();
    }

    @Override
    public double permuted(Rng rng) {
      return losses.permuted(rng);
    }

    @Override
    public int[] moved(double threshold) {
      return model.scaler.featuresOf(losses.byColumn(), -Math.log(NAMING_BOUND));
    }

    @Override
    public int rowsSinceChange() {
      return losses.rowsAfterSplit();
    }
  }
}
