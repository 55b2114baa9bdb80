package moa.tasks;

import moa.core.ObjectRepository;
import moa.evaluation.preview.LearningCurve;
import moa.options.ClassOption;
import moadrift.task.RunOptions;
import moadrift.task.StreamRun;

/** {@link EvaluateUnsupervisedDrift} for the Concept Drift tab, whose plot can mark alarms. */
public class EvaluateUnsupervisedConceptDrift extends ConceptDriftMainTask {
  private static final long serialVersionUID = 1L;

  private final RunOptions run = new RunOptions();
  private final StreamRun rows = new StreamRun(EvaluateUnsupervisedConceptDrift.class, false);

  public ClassOption streamOption = rows.stream;
  public ClassOption detectorOption = run.detector;
  public ClassOption learnerOption = run.learner;

  public EvaluateUnsupervisedConceptDrift() {
    rows.addOptions(getOptions());
    run.addAll(getOptions());
  }

  @Override
  public String getPurposeString() {
    return "Plots the windowed accuracy of a model that a drift detector guards without labels,"
        + " and marks each alarm. The plot calls that accuracy Input, and starts after training.";
  }

  @Override
  public Class<?> getTaskResultType() {
    return LearningCurve.class;
  }

  /** Preparing an ArffFileStream would start MOA's own reader, so options are prepared later. */
  @Override
  protected void prepareClassOptions(TaskMonitor monitor, ObjectRepository repository) {}

  @Override
  protected Object doMainTask(TaskMonitor monitor, ObjectRepository repository) {
    return rows.run(run, monitor, repository, curve -> setEventsList(curve.events()));
  }
}
