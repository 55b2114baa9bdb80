package moa.tasks;

import java.util.concurrent.CancellationException;
import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.Classifier;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moa.core.ObjectRepository;
import moa.evaluation.preview.LearningCurve;
import moa.options.ClassOption;
import moa.streams.ExampleStream;
import moadrift.core.Block;
import moadrift.loop.Loop;
import moadrift.plugin.DriftCurve;
import moadrift.plugin.MoaLearner;
import moadrift.plugin.ParamOption;
import moadrift.plugin.StreamSource;
import moadrift.task.Evaluation;
import moadrift.task.OnErrors;
import moadrift.task.RunOptions;

/** Pushes a MOA stream through a model and a Java or Python detector, and measures both. */
public class EvaluateUnsupervisedDrift extends ClassificationMainTask {
  private static final long serialVersionUID = 1L;

  private final RunOptions run = new RunOptions();

  public ClassOption streamOption = new ClassOption("stream", 's',
      "The labelled stream. An ArffFileStream's file is read as StrictArffStream reads it.",
      ExampleStream.class, "generators.RandomTreeGenerator");
  public ClassOption detectorOption = run.detector;
  public ClassOption learnerOption = run.learner;
  public ParamOption instanceLimitOption = ParamOption.whole("instanceLimit", 'i', 100_000_000, -1,
      Integer.MAX_VALUE, "The most rows to read, training rows included; -1 for no limit.");
  public ParamOption sampleFrequencyOption = ParamOption.whole("sampleFrequency", 'f', 0, 0,
      Integer.MAX_VALUE, "Rows between lines of the result; 0 keeps it within 2,000 lines.");

  public EvaluateUnsupervisedDrift() {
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
    RowChangeDetector detector =
        OnErrors.unlessOurs(detectorOption.materializeObject(monitor, repository));
    detector.prepareForUse(monitor, repository);
    Classifier model = (Classifier) learnerOption.materializeObject(monitor, repository);
    StreamSource.useStrictFiles(streamOption);
    ExampleStream<?> stream =
        (ExampleStream<?>) streamOption.materializeObject(monitor, repository);
    try (Evaluation evaluation = new Evaluation(run, detector, monitor)) {
      DriftCurve curve = null;
      for (int pass = 0; pass < evaluation.passes(); pass++) {
        StreamSource source = evaluation.passes() > 1
            ? StreamSource.openCopy(stream, monitor) : StreamSource.open(stream, monitor);
        monitor.setCurrentActivity("Warming up...", -1);
        evaluation.start(source.nominal(), new MoaLearner(model, source.nominal()),
            new Evaluation.Origin(source.name(), source.numericClass(), source::whereIsLabel));
        monitor.setCurrentActivity("Evaluating...", -1);
        curve = pushAll(source, evaluation, monitor);
      }
      return curve;
    } catch (CancellationException cancelled) {
      return null;
    }
  }

  private DriftCurve pushAll(StreamSource source, Evaluation evaluation, TaskMonitor monitor) {
    // MOA's plot takes the first point's row, which follows training, as the spacing of all.
    DriftCurve curve = new DriftCurve(
        EvaluateUnsupervisedDrift.class, sampleFrequencyOption.intValue(), run.train.intValue());
    Loop loop = evaluation.loop();
    Runnable afterRow = () -> curve.afterRow(loop.rows(), evaluation::metrics);
    boolean limited = instanceLimitOption.intValue() >= 0;
    long limit = limited ? instanceLimitOption.intValue() : Long.MAX_VALUE;
    while (loop.rows() < limit) {
      Block rows = source.next((int) Math.min(evaluation.rowsWanted(), limit - loop.rows()));
      if (rows == null) {
        break;
      }
      curve.afterStep(evaluation.push(rows, afterRow).alarms());
      monitor.setCurrentActivityFractionComplete(
          Math.max(source.progress(), limited ? (double) loop.rows() / limit : -1));
      if (monitor.resultPreviewRequested() && curve.numEntries() > 0) {
        monitor.setLatestResultPreview(curve.copy());
      }
    }
    evaluation.finish();
    curve.finish(loop.rows(), evaluation.metrics());
    return curve;
  }
}
