package moa.classifiers.core.driftdetection;

import java.util.stream.IntStream;
import moadrift.core.Verdict;
import moadrift.plugin.ParamOption;
import moadrift.stats.Calibration;
import moadrift.stats.series.Running;
import moadrift.stats.tallies.Tally;

/** Hellinger distance drift detection (Ditzler and Polikar, CIDUE 2011). */
public class HDDDM extends AbstractTallyTest {
  private static final long serialVersionUID = 1L;

  public ParamOption gamma = ruleOption("gamma",
      "the deviations by which a step in the distance must stand out", 100, 1);

  private double lastDistance;
  private Running steps;

  public HDDDM() {
    super(new Sizes(250, 250, 250));
  }

  @Override
  public String getPurposeString() {
    return "The Hellinger distance between histograms, averaged over the features.";
  }

  @Override
  protected boolean isPublished() {
    return gamma.value() > 0;
  }

  @Override
  protected int fitCodes(double[][] rows) {
    lastDistance = Double.NaN;
    steps = new Running();
    return (int) Math.sqrt(window.value());
  }

  @Override
  protected double[][] encode(double[][] rows) {
    return Tally.equalBins(rows, cells);
  }

  @Override
  protected double distance(Tally earlier, Tally latest, int column) {
    double[] p = earlier.counts(column);
    double[] q = latest.counts(column);
    double total = 0;
    for (int bin = 0; bin < p.length; bin++) {
      double gap = Math.sqrt(q[bin] / latest.rows()) - Math.sqrt(p[bin] / earlier.rows());
      total += gap * gap;
    }
    return Math.sqrt(total);
  }

  @Override
  protected double statistic(Tally earlier, Tally latest) {
    return IntStream.range(0, latest.width())
        .mapToDouble(column -> distance(earlier, latest, column)).sum() / latest.width();
  }

  @Override
  protected Verdict published(Tally batch) {
    double distance = statistic(past, batch);
    double step = Math.abs(distance - lastDistance);
    lastDistance = distance;
    double usual = steps.mean() + gamma.value() * steps.deviation();
    Verdict verdict = new Verdict(step,
        steps.count() >= 2 ? usual + Calibration.MARGIN : Double.POSITIVE_INFINITY);
    if (!verdict.alarms()) {
      past = past.plus(1, batch);
    }
    if (!Double.isNaN(step)) {
      steps.add(step);
    }
    return verdict;
  }

  @Override
  protected int[] moved(double alarmLimit) {
    return farthestFeatures(alarmLimit);
  }
}
