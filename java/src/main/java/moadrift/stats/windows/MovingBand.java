package moadrift.stats.windows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import moadrift.core.Verdict;
import moadrift.stats.Calibration;
import moadrift.stats.series.Running;

/** IBDD's threshold rule: a band around the recent values, which follows a value that leaves it. */
public final class MovingBand implements ThresholdRule<WindowStatistic> {
  private static final long serialVersionUID = 1L;
  private static final int RECENT = 50;
  private static final int STALE_AFTER = 60;

  private final List<Double> values = new ArrayList<>();
  private final Running widths = new Running();
  private final double deviations;
  private final int run;
  private double low;
  private double high;
  private int age;

  public MovingBand(double[] firstValues, double deviations, int run) {
    this.deviations = deviations;
    this.run = run;
    Arrays.stream(firstValues).forEach(values::add);
    centre();
  }

  /** The statistic is the value's distance from the band's middle. */
  @Override
  public Verdict judge(double value, WindowStatistic statistic) {
    values.add(value);
    if (values.size() > RECENT) {
      values.remove(0);
    }
    if (++age > STALE_AFTER) {
      centre();
    }
    Verdict verdict =
        new Verdict(Math.abs(value - (low + high) / 2), (high - low) / 2 + Calibration.MARGIN);
    if (verdict.alarms()) {
      List<Double> latest = values.subList(Math.max(0, values.size() - run), values.size());
      if (Collections.min(latest) > high) {
        move(value - widths.mean(), value + first(values.size() - 1).deviation());
        return verdict;
      }
      if (Collections.max(latest) < low) {
        move(value - first(values.size() - 1).deviation(), value + widths.mean());
        return verdict;
      }
    }
    return new Verdict(verdict.statistic(), Double.POSITIVE_INFINITY);
  }

  private Running first(int count) {
    return Running.of(values.stream().limit(count).mapToDouble(x -> x).toArray());
  }

  private void centre() {
    Running all = first(values.size());
    move(all.mean() - deviations * all.deviation(), all.mean() + deviations * all.deviation());
  }

  private void move(double newLow, double newHigh) {
    low = newLow;
    high = newHigh;
    age = 0;
    widths.add(high - low);
  }
}
