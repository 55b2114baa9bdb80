package moa.tasks;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import moa.capabilities.Capability;
import moa.capabilities.ImmutableCapabilities;
import moa.classifiers.Classifier;
import moa.classifiers.core.driftdetection.Periodic;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moa.core.ObjectRepository;
import moa.evaluation.preview.LearningCurve;
import moa.options.ClassOption;
import moa.streams.ExampleStream;
import moadrift.core.Detector;
import moadrift.core.Learner;
import moadrift.core.Setting;
import moadrift.loop.Evaluation;
import moadrift.loop.Pipeline;
import moadrift.loop.Source;
import moadrift.loop.Stopwatch.Role;
import moadrift.pipeline.Replace;
import moadrift.pipeline.Replay;
import moadrift.pipeline.SimulatedLearner;
import moadrift.pipeline.StandardPipeline;
import moadrift.pipeline.WarmUp;
import moadrift.plugin.DriftCurve;
import moadrift.plugin.Heartbeat;
import moadrift.plugin.MoaLearner;
import moadrift.plugin.ParamOption;
import moadrift.plugin.PipelineOptions;
import moadrift.plugin.StreamSource;

/** The evaluator: drives a Java or Python detector and a model over a stream, and measures both. */
public class EvaluateUnsupervisedDrift extends ClassificationMainTask {
  private static final long serialVersionUID = 1L;

  /** What this JVM has compiled already. */
  private static final Set<String> WARM = ConcurrentHashMap.newKeySet();

  private final PipelineOptions shared = new PipelineOptions();

  public ClassOption streamOption = new ClassOption("stream", 's',
      "The labelled stream. An ArffFileStream's file is read as StrictArffStream reads it.",
      ExampleStream.class, "generators.RandomTreeGenerator");
  public ClassOption detectorOption = shared.detector;
  public ClassOption learnerOption = shared.learner;
  public ParamOption trainOption = shared.train;
  public ParamOption handlingOption = shared.handling;
  public ParamOption cooldownOption = shared.cooldown;
  public ParamOption budgetOption = shared.budget;
  public ParamOption withoutOption = shared.without;
  public ParamOption labelDelayOption = shared.labelDelay;
  public ParamOption threadsOption = shared.threads;
  public ParamOption instanceLimitOption = ParamOption.whole("instanceLimit", 'i', 100_000_000, -1,
      Integer.MAX_VALUE, "The most rows to read, training rows included; -1 for no limit.");
  public ParamOption blockOption = ParamOption.whole("block", 'b', 0, 0, 10_000_000,
      "Rows handled at once. Only times depend on it. 0 chooses; 1 is how the papers ran.");
  public ParamOption seedOption = ParamOption.whole("seed", 'r', 0, 0, 1_000_000_000,
      "The seed of the model and the detector.");
  public ParamOption sampleFrequencyOption = ParamOption.whole("sampleFrequency", 'f', 0, 0,
      Integer.MAX_VALUE, "Rows between lines of the result; 0 keeps it within 2,000 lines.");

  private transient Supplier<Source> givenSources;
  private transient double[][] explanation;
  private transient Learner givenLearner;
  private transient Evaluation evaluation;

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

  /** Replaces the stream and learner options by objects that no option string can name. */
  public void use(Supplier<Source> sources, Learner learner) {
    givenSources = sources;
    givenLearner = learner;
  }

  /** The cool-down that applies to a detector under these options. */
  public int cooldown(Detector detector) {
    return shared.cooldown(detector);
  }

  /** See {@link Detector#explanation}. */
  public double[][] explanation() {
    return explanation;
  }

  /** The latest run. */
  public Evaluation evaluation() {
    return evaluation;
  }

  /** Preparing an ArffFileStream would start MOA's own reader, so options are prepared later. */
  @Override
  protected void prepareClassOptions(TaskMonitor monitor, ObjectRepository repository) {}

  @Override
  protected Object doMainTask(TaskMonitor monitor, ObjectRepository repository) {
    return Heartbeat.unlessCancelled(monitor, () -> run(monitor, repository));
  }

  private DriftCurve run(TaskMonitor monitor, ObjectRepository repository) {
    RowChangeDetector detector =
        (RowChangeDetector) detectorOption.materializeObject(monitor, repository);
    detector.prepareForUse(monitor, repository);
    Source source = open(detector.traits().offline(), monitor, repository);
    Learner learner = givenLearner != null ? givenLearner : new MoaLearner(
        (Classifier) learnerOption.materializeObject(monitor, repository), source.nominal());
    Setting setting = setting(source, learner);
    Pipeline pipeline = shared.pipeline(detector, setting);
    try {
      evaluation = evaluation(source, pipeline, setting);
      monitor.setCurrentActivity("Warming up...", -1);
      warmUp(detector, setting);
      monitor.setCurrentActivity("Evaluating...", -1);
      DriftCurve curve = evaluate(monitor);
      explanation = pipeline.detector().explanation();
      return detector.traits().offline() ? replay(pipeline, learner, monitor, repository) : curve;
    } finally {
      pipeline.release();
    }
  }

  /** Runs a fresh stream with the alarms that an offline method finds after its first pass. */
  private DriftCurve replay(
      Pipeline first, Learner learner, TaskMonitor monitor, ObjectRepository repository) {
    first.stopwatch().switchTo(Role.DETECT);
    Detector marks = new Replay(first.detector().hindsight());
    first.stopwatch().switchTo(Role.IDLE);
    Source source = open(true, monitor, repository);
    Setting setting = setting(source, learner);
    Pipeline second = shared.around(marks, first.detector(), setting);
    try {
      Evaluation firstPass = evaluation;
      evaluation = evaluation(source, second, setting);
      evaluation.follow(firstPass);
      return evaluate(monitor);
    } finally {
      second.release();
    }
  }

  private Setting setting(Source source, Learner learner) {
    Learner unused = learner instanceof SimulatedLearner simulated ? simulated.fresh() : learner;
    return shared.setting(source.nominal(), unused, seedOption.intValue());
  }

  private Evaluation evaluation(Source source, Pipeline pipeline, Setting setting) {
    int limit = instanceLimitOption.intValue();
    Evaluation made = new Evaluation(source, shared.loop(pipeline), trainOption.intValue(),
        blockOption.intValue(), limit < 0 ? Long.MAX_VALUE : limit);
    if (setting.learner() instanceof SimulatedLearner simulated) {
      made.tapLabels(simulated::tell);
    }
    return made;
  }

  private DriftCurve evaluate(TaskMonitor monitor) {
    // MOA's plot takes the first point's row, which follows training, as the spacing of all.
    int plotted = givenSources == null ? trainOption.intValue() : 0;
    DriftCurve curve = new DriftCurve(sampleFrequencyOption.intValue(), plotted);
    while (evaluation.step(() -> curve.afterRow(evaluation))) {
      monitor.setCurrentActivityFractionComplete(evaluation.progress());
      if (monitor.resultPreviewRequested() && curve.numEntries() > 0) {
        monitor.setLatestResultPreview(curve.copy());
      }
      Heartbeat.check();
    }
    curve.finish(evaluation);
    return curve;
  }

  private Source open(boolean twice, TaskMonitor monitor, ObjectRepository repository) {
    if (givenSources != null) {
      return givenSources.get();
    }
    ExampleStream<?> stream =
        (ExampleStream<?>) streamOption.materializeObject(monitor, repository);
    return twice ? StreamSource.openCopy(stream, monitor) : StreamSource.open(stream, monitor);
  }

  private void warmUp(RowChangeDetector detector, Setting setting) {
    if (detector.traits().warmsUp() && WARM.add(detector.toString())) {
      Setting cheap = shared.setting(setting.nominal(), WarmUp.cheapLearner(), 0);
      // Under the budget handling its committee, not the detector, would use up the time.
      Replace replace = new Replace(trainOption.intValue() / 2);
      Pipeline plain =
          detector.copy().pipeline(copy -> new StandardPipeline(copy, replace, cheap), cheap);
      WarmUp.run(plain, setting.nominal());
    }
    if (setting.learner() instanceof MoaLearner learner && WARM.add(learner.name())) {
      Setting small = shared.setting(setting.nominal(), learner, 0);
      WarmUp.run(shared.pipeline(new Periodic(), small), setting.nominal());
    }
  }
}
