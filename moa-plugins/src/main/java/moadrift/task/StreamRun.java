package moadrift.task;

import com.github.javacliparser.FlagOption;
import com.github.javacliparser.Options;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import moa.classifiers.Classifier;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moa.core.ObjectRepository;
import moa.options.ClassOption;
import moa.streams.ExampleStream;
import moa.tasks.TaskMonitor;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.loop.Loop;
import moadrift.plugin.CurveRecorder;
import moadrift.plugin.DriftCurve;
import moadrift.plugin.MoaLearner;
import moadrift.plugin.ParamOption;
import moadrift.plugin.StreamSource;

/** What our tasks do, in whichever of MOA's tabs: push a MOA stream through an evaluation. */
public final class StreamRun implements Serializable {
  private static final long serialVersionUID = 1L;

  public final ClassOption stream = new ClassOption("stream", 's',
      "The labelled stream. An ArffFileStream's file is read as StrictArffStream reads it.",
      ExampleStream.class, "generators.RandomTreeGenerator");
  private final ParamOption instanceLimit = ParamOption.whole("instanceLimit", 'i', 100_000_000,
      -1, Integer.MAX_VALUE, "The most rows to read, training rows included; -1 for no limit.");
  private final ParamOption sampleFrequency = ParamOption.whole("sampleFrequency", 'f', 0, 0,
      Integer.MAX_VALUE, "Rows between lines of the result; 0 makes them fill the plot.");
  private final FlagOption allAttributes = new FlagOption("allAttributes", 'a',
      "Take every attribute as a feature. Otherwise clocks and identifiers are left out.");
  private final Class<?> task;
  private final boolean countsTraining;

  /** Unless it {@code countsTraining}, the result's first column starts after training. */
  public StreamRun(Class<?> task, boolean countsTraining) {
    this.task = task;
    this.countsTraining = countsTraining;
  }

  /** Adds the plain options. */
  public void addOptions(Options options) {
    List.of(instanceLimit, sampleFrequency, allAttributes).forEach(options::addOption);
  }

  /** Returns the result, or null if cancelled. {@code shown} gets it too, and each preview. */
  public DriftCurve run(RunOptions options, TaskMonitor monitor, ObjectRepository repository,
      Consumer<DriftCurve> shown) {
    RowChangeDetector detector =
        OnErrors.unlessOurs(options.detector.materializeObject(monitor, repository));
    detector.prepareForUse(monitor, repository);
    Classifier model = (Classifier) options.learner.materializeObject(monitor, repository);
    StreamSource.useStrictFiles(stream);
    ExampleStream<?> rows = (ExampleStream<?>) stream.materializeObject(monitor, repository);
    try (Evaluation evaluation = new Evaluation(options, detector, monitor)) {
      CurveRecorder recorder = null;
      for (int pass = 0; pass < evaluation.passes(); pass++) {
        StreamSource source = evaluation.passes() > 1
            ? StreamSource.openCopy(rows, monitor) : StreamSource.open(rows, monitor);
        monitor.setCurrentActivity("Warming up...", -1);
        Block first = source.next((int) Math.min(options.train.intValue(), limit()));
        if (first != null && !allAttributes.isSet()) {
          first = source.keep(Features.among(source.attributes(), first), first);
        }
        evaluation.start(source.nominal(), false, new MoaLearner(model, source.nominal()),
            new Evaluation.Origin(source.name(), source.numericClass(), source::whereIsLabel));
        monitor.setCurrentActivity("Evaluating...", -1);
        recorder = new CurveRecorder(
            task, sampleFrequency.intValue(), countsTraining ? 0 : options.train.intValue());
        pushAll(first, source, evaluation, recorder, monitor, shown);
      }
      DriftCurve curve = recorder.curve();
      shown.accept(curve);
      return curve;
    } catch (CancellationException cancelled) {
      return null;
    }
  }

  private long limit() {
    return instanceLimit.intValue() < 0 ? Long.MAX_VALUE : instanceLimit.intValue();
  }

  private void pushAll(Block first, StreamSource source, Evaluation evaluation,
      CurveRecorder recorder, TaskMonitor monitor, Consumer<DriftCurve> shown) {
    Loop loop = evaluation.loop();
    SizeGauge size = new SizeGauge();
    Runnable afterRow = () -> recorder.afterRow(loop.rows(), evaluation::metrics);
    boolean limited = instanceLimit.intValue() >= 0;
    Block rows = first;
    while (rows != null) {
      List<Alarm> alarms = evaluation.push(rows, afterRow).alarms();
      recorder.afterStep(alarms, size.recent(loop.pipeline()));
      monitor.setCurrentActivityFractionComplete(
          Math.max(source.progress(), limited ? (double) loop.rows() / limit() : -1));
      if (monitor.resultPreviewRequested()) {
        DriftCurve preview = recorder.curve();
        if (preview.numEntries() > 0) {
          shown.accept(preview);
          monitor.setLatestResultPreview(preview);
        }
      }
      rows = source.next((int) Math.min(evaluation.rowsWanted(), limit() - loop.rows()));
    }
    evaluation.finish();
    recorder.finish(loop.rows(), evaluation.metrics(), size.now(loop.pipeline()));
  }
}
