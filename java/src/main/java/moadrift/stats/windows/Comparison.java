package moadrift.stats.windows;

import java.io.Serializable;
import moadrift.core.Verdict;
import moadrift.stats.LatestRows;

/** What a window test makes of one reference. */
public record Comparison<S extends WindowStatistic>(S statistic, ThresholdRule<? super S> rule)
    implements Serializable {
  /** Tests the window that ends the rows, of which the last {@code fresh} are new. */
  public Verdict test(LatestRows rows, int fresh) {
    return rule.judge(statistic.follow(rows, fresh), statistic);
  }
}
