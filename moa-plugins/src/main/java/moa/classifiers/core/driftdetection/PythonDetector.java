package moa.classifiers.core.driftdetection;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import moadrift.bridge.Handle;
import moadrift.bridge.Python;
import moadrift.bridge.PythonPipeline;
import moadrift.bridge.SharedBlock;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Detector;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.core.Traits;
import moadrift.loop.Pipeline;
import moadrift.loop.Stopwatch;
import moadrift.plugin.SpecOption;

/** Lets a MOA task name a detector that is written in Python. */
public class PythonDetector extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  public SpecOption specOption = new SpecOption("spec", 's',
      "The Python detector and its parameters, such as iks:window=100, or my_module.MyDetector.",
      "iks");

  private Handle<Python.DetectorPort> handle;
  private String madeFrom;
  private transient Traits traits;

  /** Wraps a detector that Python has already made. */
  public static PythonDetector of(String spec, Python.DetectorPort port) {
    PythonDetector detector = new PythonDetector();
    detector.specOption.setValue(spec);
    detector.attach(port);
    return detector;
  }

  private void attach(Python.DetectorPort port) {
    handle = new Handle<>(port);
    madeFrom = specOption.getValue();
    traits = null;
  }

  private Handle<Python.DetectorPort> handle() {
    String spec = Objects.requireNonNullElse(specOption.getValue(), "");
    if (!spec.equals(madeFrom)) {
      attach(Python.host().detector(spec));
    }
    return handle;
  }

  @Override
  public String getPurposeString() {
    return "Runs a detector's Python twin. Works when Python hosts MOA: `moadrift gui` or"
        + " run_moa_task().";
  }

  @Override
  protected void checkParameters() {
    handle();
  }

  @Override
  public Needs needs() {
    return traits().needs();
  }

  @Override
  public Traits traits() {
    Python.DetectorPort port = handle().port();
    traits = traits != null ? traits : port.traits();
    return traits;
  }

  @Override
  public void start(Setting setting) {
    handle().port().start(setting);
  }

  @Override
  public void learn(Block reference) {
    handle.run(port -> port.learn(SharedBlock.send(reference)));
  }

  @Override
  public Alarm scan(Block block) {
    return handle.call(port -> port.scan(SharedBlock.send(block)));
  }

  @Override
  public double closeness() {
    return handle.port().closeness();
  }

  @Override
  public double statistic() {
    return handle.port().statistic();
  }

  @Override
  public int rowsToNextTest() {
    return handle.call(Python.DetectorPort::rowsToNextTest);
  }

  @Override
  public List<Alarm> hindsight() {
    return List.of(handle.call(Python.DetectorPort::hindsight));
  }

  @Override
  public double[][] explanation() {
    return handle.port().explanation();
  }

  @Override
  public Pipeline pipeline(Function<Detector, Pipeline> usual, Setting setting) {
    if (traits().ownModel()) {
      start(setting);
      return new PythonPipeline(handle, this, new Stopwatch());
    }
    return super.pipeline(usual, setting);
  }

  /** Python copies its own object, which keeps classes that could not be saved to bytes. */
  @Override
  public PythonDetector copy() {
    PythonDetector copy = of(specOption.getValue(), handle().port().copy());
    copy.continueFrom(this);
    return copy;
  }

  @Override
  public void release() {
    if (handle != null) {
      handle.port().release();
      handle = null;
      madeFrom = null;
    }
  }
}
