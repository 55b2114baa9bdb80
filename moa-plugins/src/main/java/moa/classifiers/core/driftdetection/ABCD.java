package moa.classifiers.core.driftdetection;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import moadrift.core.InputException;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.LatestRows;
import moadrift.stats.Rng;
import moadrift.stats.space.ColumnShifts;
import moadrift.stats.space.Pca;
import moadrift.stats.space.Scaler;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.LossWindow;
import moadrift.stats.windows.PermutationThreshold;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.WindowStatistic;

/** The adaptive Bernstein change detector (Heyden et al., DMKD 2024). */
public class ABCD extends AbstractWindowDetector {
  private static final long serialVersionUID = 1L;
  private static final int LEAST_ROWS = 60;
  private static final double NAMING_BOUND = 2.5;

  /** A feature's own shift must be this many standard errors to be named. */
  private static final double LEAST_SHIFT = 4;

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
    LossWindow losses = new LossWindow(window.intValue(), bound.value());
    Arrays.stream(model.squaredErrors(halves.held())).forEach(losses::add);
    double z = Calibration.zQuantile(level(window.value(), 1, LEAST_ROWS));
    return new Comparison<>(new AttributedEvidence(model, losses, halves.held().length),
        new PermutationThreshold(z, rng));
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    Reconstruction model = new Reconstruction(reference, setting.nominal(), components.value());
    LossWindow losses = new LossWindow(window.intValue(), bound.value());
    return new Comparison<>(
        new BernsteinEvidence(model, losses), new FixedThreshold(-Math.log(alpha.value())));
  }

  /** The paper's encoder and decoder: a PCA with components for a share of the features. */
  private static final class Reconstruction implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Scaler scaler;
    private final Pca pca;

    Reconstruction(double[][] rows, boolean[] nominal, double components) {
      scaler = new Scaler(rows, nominal);
      double[][] scaled = scaler.apply(rows, true);
      pca = new Pca(scaled, (int) (components * rows[0].length), 1);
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
  private static class BernsteinEvidence extends WindowStatistic
      implements PermutationThreshold.Permutable {
    private static final long serialVersionUID = 1L;

    final Reconstruction model;
    private final LossWindow losses;

    BernsteinEvidence(Reconstruction model, LossWindow losses) {
      // The latest rows, which it never drops.
      super(losses.capacity() / 4);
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
    public double replay(LatestRows rows) {
      LossWindow trial = losses.copy();
      Arrays.stream(model.squaredErrors(rows.latest(window))).forEach(trial::add);
      return trial.evidence();
    }

    @Override
    public Scale scale() {
      return new Scale(-Math.log(4), 2);
    }

    @Override
    public double permuted(Rng rng) {
      return losses.permuted(rng);
    }

    @Override
    public int[] moved(LatestRows rows, double threshold) {
      return model.scaler.featuresOf(losses.byColumn(), -Math.log(NAMING_BOUND));
    }

    @Override
    public int rowsToFirstTest() {
      return LEAST_ROWS;
    }

    @Override
    public int rowsSinceChange() {
      return losses.rowsAfterSplit();
    }
  }

  /**
   * Names the features whose own values moved, since one feature raises the errors of many. Only
   * where none did, as when features relate differently, does it go by the errors.
   */
  private static final class AttributedEvidence extends BernsteinEvidence {
    private static final long serialVersionUID = 1L;

    private final int earlier;

    AttributedEvidence(Reconstruction model, LossWindow losses, int earlier) {
      super(model, losses);
      this.earlier = earlier;
    }

    @Override
    public int[] moved(LatestRows rows, double threshold) {
      double[][] scaled = model.scaler.apply(rows.latest(earlier + rowsSinceChange()));
      double[] shifts = ColumnShifts.of(
          Arrays.copyOf(scaled, earlier), Arrays.copyOfRange(scaled, earlier, scaled.length));
      double least = Math.max(LEAST_SHIFT, Arrays.stream(shifts).max().orElseThrow() / 4);
      int[] named = model.scaler.featuresOf(shifts, least);
      return named.length > 0 ? named : super.moved(rows, threshold);
    }
  }
}
