package moadrift.stats.windows;

import java.io.Serializable;
import moadrift.core.Block;
import moadrift.core.Verdict;
import moadrift.stats.LatestRows;

/** What a window test makes of one reference. */
public record Comparison<S extends WindowStatistic>(S statistic, ThresholdRule<? super S> rule)
    implements Serializable {
  /**
   * Tests the window that ends the rows, of which the last {@code fresh} are new, by a threshold
   * that takes a shift {@code factor} times as large to pass.
   */
  public Verdict test(LatestRows rows, int fresh, double factor) {
    Scale scale = statistic.scale();
    Verdict plain =
        rule.judge(scale.stretched(statistic.follow(rows, fresh), 1 / factor), statistic);
    return new Verdict(
        scale.stretched(plain.statistic(), factor), scale.stretched(plain.limit(), factor));
  }

  /** Offers the rule the rows of a fitted table that are not in the reference. */
  public void takeTable(Block rows) {
    rule.takeTable(rows, statistic);
  }

  /** Gives the ratio of one window of a fitted table to the threshold. */
  public double replay(LatestRows rows) {
    double value = statistic.replay(rows);
    Scale scale = statistic.scale();
    // A value that raises no alarm draws the threshold from a rule, and does not move it.
    return scale.ratio(value, rule.judge(scale.origin(), statistic).limit());
  }
}
