package moa.gui.experimentertab.tasks;

import moa.core.ObjectRepository;
import moa.tasks.MainTask;
import moa.tasks.TaskMonitor;

/** Lists our task in the Experimenter, which then runs the class of this name in moa.tasks. */
public class CompareUnsupervisedDrift extends ExperimenterTask {
  private static final long serialVersionUID = 1L;

  private final MainTask task = new moa.tasks.CompareUnsupervisedDrift();

  public CompareUnsupervisedDrift() {
    getOptions().addOption(task.getOptions().getOption("instanceLimit"));
    getOptions().addOption(task.getOptions().getOption("sampleFrequency"));
  }

  @Override
  public String getPurposeString() {
    return task.getPurposeString();
  }

  @Override
  public Class<?> getTaskResultType() {
    return task.getTaskResultType();
  }

  @Override
  protected Object doTaskImpl(TaskMonitor monitor, ObjectRepository repository) {
    return task.doTask(monitor, repository);
  }
}
