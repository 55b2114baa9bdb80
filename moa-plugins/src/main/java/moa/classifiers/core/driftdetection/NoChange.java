package moa.classifiers.core.driftdetection;

/** The no-change classifier of Zliobaite et al. (2015). It never alarms; its handling predicts. */
public class NoChange extends Never {
  private static final long serialVersionUID = 1L;

  @Override
  public String getPurposeString() {
    return "Baseline: requests every label, and predicts the latest one that it knows.";
  }

  @Override
  public String handling() {
    return "last-label";
  }
}
