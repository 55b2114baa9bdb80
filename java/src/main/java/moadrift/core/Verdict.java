package moadrift.core;

/** One test's outcome. */
public record Verdict(double statistic, double limit) {
  public boolean alarms() {
    return statistic > limit;
  }
}
