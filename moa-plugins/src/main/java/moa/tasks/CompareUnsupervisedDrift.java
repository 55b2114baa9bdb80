package moa.tasks;

import com.github.javacliparser.FileOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import moa.classifiers.Classifier;
import moa.classifiers.drift.UnsupervisedDriftClassifier;
import moa.core.ObjectRepository;
import moa.evaluation.preview.LearningCurve;
import moa.options.ClassOption;
import moadrift.plugin.DriftCurve;
import moadrift.task.RunOptions;
import moadrift.task.StreamRun;

/** {@link EvaluateUnsupervisedDrift} with the options -l, -s and -d that the Experimenter sets. */
public class CompareUnsupervisedDrift extends MainTask {
  private static final long serialVersionUID = 1L;

  private final StreamRun rows = new StreamRun(CompareUnsupervisedDrift.class, false);

  public ClassOption learnerOption = new ClassOption("learner", 'l',
      "A detector with its model, or any other classifier, which then learns from every label.",
      Classifier.class, "drift.UnsupervisedDriftClassifier");
  public ClassOption streamOption = rows.stream;
  public FileOption dumpFileOption =
      new FileOption("dumpFile", 'd', "A CSV file to write the result to.", null, "csv", true);

  public CompareUnsupervisedDrift() {
    rows.addOptions(getOptions());
  }

  @Override
  public String getPurposeString() {
    return "Compares drift detectors by accuracy, labels, time and memory. Each algorithm is a"
        + " drift.UnsupervisedDriftClassifier, or a classifier that learns from every label.";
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
    RunOptions run = optionsOf(learnerOption.materializeObject(monitor, repository));
    DriftCurve curve = rows.run(run, monitor, repository, preview -> {});
    if (curve != null && dumpFileOption.getFile() != null) {
      try {
        Files.writeString(dumpFileOption.getFile().toPath(), curve + System.lineSeparator());
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    return curve;
  }

  private static RunOptions optionsOf(Object learner) {
    if (learner instanceof UnsupervisedDriftClassifier pipeline) {
      return pipeline.runOptions();
    }
    RunOptions run = new RunOptions();
    run.learner.setCurrentObject(learner);
    run.detector.setValueViaCLIString("Never");
    run.handling.setValueViaCLIString("incremental");
    return run;
  }
}
