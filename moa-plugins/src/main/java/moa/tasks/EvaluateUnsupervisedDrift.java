package moa.tasks;

import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.core.ObjectRepository;
import moa.evaluation.preview.LearningCurve;
import moa.options.ClassOption;
import moadrift.task.RunOptions;
import moadrift.task.StreamRun;

/** Pushes a MOA stream through a model and a Java or Python detector, and measures both. */
public class EvaluateUnsupervisedDrift extends ClassificationMainTask {
  private static final long serialVersionUID = 1L;

  private final RunOptions run = new RunOptions();
  private final StreamRun rows = new StreamRun(EvaluateUnsupervisedDrift.class, true);

  public ClassOption streamOption = rows.stream;
  public ClassOption detectorOption = run.detector;
  public ClassOption learnerOption = run.learner;

  public EvaluateUnsupervisedDrift() {
    rows.addOptions(getOptions());
    run.addAll(getOptions());
  }

  @Override
  public String getPurposeString() {
    return "Evaluates a drift detector that works without labels: the accuracy of the model that"
        + " it guards, the labels requested, and the time spent detecting.";
  }

  @Override
  public Class<?> getTaskResultType() {
    return LearningCurve.class;
  }

  @Override
  public ImmutableCapabilities defineImmutableCapabilities() {
    return new ImmutableCapabilities(Capability.VIEW_STANDARD, Capability.VIEW_LITE);
  }

  /** Preparing an ArffFileStream would start MOA's own reader, so options are prepared later. */
  @Override
  protected void prepareClassOptions(TaskMonitor monitor, ObjectRepository repository) {}

  @Override
  protected Object doMainTask(TaskMonitor monitor, ObjectRepository repository) {
    return rows.run(run, monitor, repository, curve -> setEventsList(curve.events()));
  }
}
