package moadrift.pipeline.budget;

import java.io.Serializable;

/** A CUSUM for a rise in the share of errors, which finds drift that the features do not show. */
final class ErrorCusum implements Serializable {
  private static final long serialVersionUID = 1L;

  /** It tests the usual odds of an error against this multiple of them. */
  private static final double RISE = 2;
  private static final double THRESHOLD = 5;

  /** The usual share is that of about the latest 200 checks. */
  private static final double FADING = 0.995;

  private double errors = 1;
  private double checks = 4;
  private double evidence;
  private long riseStart;

  /** Takes one checked row; true if errors have risen beyond doubt, and it then starts anew. */
  boolean check(long row, boolean wrong) {
    riseStart = evidence == 0 ? row : Math.min(riseStart, row);
    evidence = Math.max(0,
        evidence + Math.log((wrong ? RISE : 1) / (1 + (RISE - 1) * errors / checks)));
    errors = FADING * errors + (wrong ? 1 : 0);
    checks = FADING * checks + 1;
    boolean risen = evidence > THRESHOLD;
    evidence = risen ? 0 : evidence;
    return risen;
  }

  /** How much likelier the latest checks are after a rise than without one; at least 1. */
  double likelihoodRatio() {
    return Math.exp(evidence);
  }

  /** The row at which the latest rise most likely began. */
  long riseStart() {
    return riseStart;
  }
}
