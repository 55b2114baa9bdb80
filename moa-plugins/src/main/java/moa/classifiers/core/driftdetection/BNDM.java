package moa.classifiers.core.driftdetection;

import java.util.Arrays;
import java.util.List;
import moadrift.core.Block;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.Order;
import moadrift.stats.features.SortedBatch;
import moadrift.stats.histograms.PolyaTree;
import moadrift.stats.space.Exact;
import moadrift.stats.windows.AdditiveStatistic;
import moadrift.stats.windows.Comparison;
import moadrift.stats.windows.FixedThreshold;
import moadrift.stats.windows.HistogramDistance;
import moadrift.stats.windows.Scale;
import moadrift.stats.windows.SlidingSummary;
import moadrift.stats.windows.Summary;

/** Bayesian nonparametric drift detection (Xuan, Lu and Zhang, ACM TIST 2020). */
public class BNDM extends AbstractAdditiveDetector {
  private static final long serialVersionUID = 1L;

  public ParamOption levels = ParamOption.whole("levels", 'l', 4, 1, 8,
      "How often the Pólya tree halves the line.");
  public ParamOption prior = ParamOption.real("prior", 'c', 1, 0.001, 1000,
      "How firmly the prior expects even halves.");
  public ParamOption threshold = ruleOption("threshold", 0.999,
      "the probability of no change below which it alarms").reconstructed(preset, 0.5);

  public BNDM() {
    referenceSize.reconstructed(preset, 250);
    window.reconstructed(preset, 250);
    stride.paper(preset, 1);
  }

  @Override
  public String getPurposeString() {
    return "Watches the log odds, under a Pólya tree prior, that a feature's two samples differ.";
  }

  @Override
  protected List<ParamOption> ruleOptions() {
    return List.of(threshold);
  }

  @Override
  protected AdditiveStatistic fitStatistic(double[][] rows) {
    return new CentredLogOdds(rows, levels.intValue(), prior.value());
  }

  @Override
  protected Comparison<?> published(double[][] reference) {
    SlidingSummary odds =
        inSample(reference, rows -> new LogOdds(rows, levels.intValue(), prior.value()));
    return new Comparison<>(odds, new FixedThreshold(Math.log(1 / threshold.value() - 1)));
  }

  /** The paper's statistic: the log odds that a standardised feature's two samples differ. */
  private static class LogOdds extends HistogramDistance {
    private static final long serialVersionUID = 1L;

    private final double[] cuts;
    private final PolyaTree tree;
    private final double[] means;
    private final double[] spreads;

    LogOdds(double[][] rows, int levels, double prior) {
      super(1 << levels);
      cuts = new double[bins - 1];
      Arrays.setAll(cuts, i -> -Calibration.zQuantile((i + 1.0) / bins));
      tree = new PolyaTree(levels, prior);
      int quartile = rows.length / 4;
      means = Exact.mean(rows);
      spreads = Arrays.stream(SortedBatch.of(Block.of(rows)).columns())
          .mapToDouble(sorted -> sorted[rows.length - 1 - quartile] - sorted[quartile])
          .map(spread -> spread > 0 ? spread : 1).toArray();
    }

    @Override
    protected double[][] encode(double[][] rows) {
      for (double[] row : rows) {
        for (int i = 0; i < row.length; i++) {
          row[i] = Order.countBelow(cuts, (row[i] - means[i]) / spreads[i]);
        }
      }
      return rows;
    }

    @Override
    protected double distance(Summary past, Summary recent, int column) {
      return tree.logOdds(past.counts(column), recent.counts(column));
    }

    @Override
    protected boolean namesFeatures() {
      return true;
    }
  }

  /**
   * The log odds, counted from those of a window that is exactly like the past. Ties lower a
   * feature's odds so far that other features would mask it.
   */
  private static final class CentredLogOdds extends LogOdds {
    private static final long serialVersionUID = 1L;

    private double[] origins;

    CentredLogOdds(double[][] rows, int levels, double prior) {
      super(rows, levels, prior);
    }

    @Override
    protected Scale scale() {
      return Scale.SQUARED;
    }

    @Override
    protected void centre(Summary past, Summary unchanged) {
      origins = new double[past.width()];
      Arrays.setAll(origins, column -> super.distance(past, unchanged, column));
    }

    @Override
    protected double distance(Summary past, Summary recent, int column) {
      return super.distance(past, recent, column) - origins[column];
    }
  }
}
