package moa.classifiers.core.driftdetection;

import com.github.javacliparser.Option;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import moa.classifiers.trees.HoeffdingTree;
import moa.core.ObjectRepository;
import moa.options.AbstractOptionHandler;
import moa.tasks.TaskMonitor;
import moadrift.bridge.ForPython;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Needs;
import moadrift.core.Saved;
import moadrift.core.Traits;
import moadrift.loop.Pipeline;
import moadrift.plugin.MoaLearner;
import moadrift.plugin.ParamOption;
import moadrift.state.State;

/** Builds MOA's row-at-a-time contract on a detector's block primitives. */
public abstract class AbstractRowChangeDetector extends AbstractOptionHandler
    implements RowChangeDetector, State.Parameterised {
  private static final long serialVersionUID = 1L;

  /** As in DDM, which warns at two deviations and alarms at three. */
  private static final double WARNING_LEVEL = 2.0 / 3;

  @Saved("stream_width")
  private int width;
  @Saved("rows_seen")
  private long rows;
  @Saved("moa_alarm")
  private Alarm alarm;
  private double mean;
  private long averaged;

  protected static ParamOption presetOption() {
    return ParamOption.choice("preset", 'p', List.of("default", "paper"),
        "Where the other parameters start from: our defaults, or the paper's method.");
  }

  protected static ParamOption intervalOption() {
    return ParamOption.whole("false_alarm_interval", 'i', 10_000_000, 100, 1_000_000_000,
        "The expected number of stable rows between false alarms (ARL0).");
  }

  protected static ParamOption dependenceOption(ParamOption preset) {
    return ParamOption.choice("dependence", 'e', List.of("allow", "ignore"),
        "Whether to allow for the autocorrelation that each feature shows in the reference.")
        .paper(preset, "ignore");
  }

  /** Gathers what a subclass declares by overriding the methods below. */
  @Override
  public Traits traits() {
    return new Traits(
        needs(), readsConfidence(), handling(), this instanceof Pipeline, offline(), warmsUp());
  }

  protected boolean readsConfidence() {
    return false;
  }

  protected String handling() {
    return "replace";
  }

  protected boolean offline() {
    return false;
  }

  protected boolean warmsUp() {
    return true;
  }

  /** Refuses combinations of parameters that cannot work. */
  protected void checkParameters() {}

  /** Says that the value of {@code by} leaves these parameters unused, and refuses any given. */
  protected final void ruleOut(ParamOption by, ParamOption... unused) {
    for (ParamOption option : unused) {
      if (option.isGiven()) {
        throw new InputException("%s: %s cannot apply with %s=%s%s",
            getClass().getSimpleName().toLowerCase(Locale.ROOT), option.getName(), by.getName(),
            by.getValueAsCLIString(), by.isGiven() ? "" : ", which the preset has");
      }
    }
  }

  @Override
  protected void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
    checkParameters();
    resetLearning();
  }

  @Override
  public void resetLearning() {
    width = 0;
    rows = 0;
    alarm = null;
    mean = 0;
    averaged = 0;
  }

  @Override
  public final Map<String, String> savedParameters() {
    Map<String, String> values = new LinkedHashMap<>();
    for (Option option : getOptions().getOptionArray()) {
      values.put(option.getName(), option.getValueAsCLIString());
    }
    return values;
  }

  /** A value that the preset has anyway does not count as given. */
  @Override
  public final void restoreParameters(Map<String, ?> values) {
    Option[] options = getOptions().getOptionArray();
    Arrays.sort(options, Comparator.comparing(option -> !option.getName().equals("preset")));
    for (Option option : options) {
      Object value = values.get(option.getName());
      if (value != null) {
        option.setValueViaCLIString(value.toString());
        if (option.getValueAsCLIString().equals(option.getDefaultCLIString())) {
          option.resetToDefault();
        }
      }
    }
  }

  /** Takes over another detector's place in the stream, for a copy made without serialising. */
  final void continueFrom(AbstractRowChangeDetector original) {
    width = original.width;
    rows = original.rows;
    alarm = original.alarm;
    mean = original.mean;
    averaged = original.averaged;
  }

  @Override
  public void input(double value) {
    input(new double[] {value});
  }

  @Override
  public void input(double[] row) {
    if (needs().predictions()) {
      throw new InputException("%s watches a model, so values alone are not enough: use it in"
          + " EvaluateUnsupervisedDrift or UnsupervisedDriftClassifier",
          getClass().getSimpleName());
    }
    input(Block.of(row.clone(), row.length));
  }

  @Override
  public void input(double[] row, double prediction, double confidence) {
    if (needs() == Needs.LABELS) {
      throw new InputException("%s needs labels: use it in EvaluateUnsupervisedDrift",
          getClass().getSimpleName());
    }
    input(Block.of(row.clone(), row.length)
        .withPredictions(new double[] {prediction}, new double[] {confidence}));
  }

  private void input(Block row) {
    if (width == 0) {
      boolean[] nominal = new boolean[row.width()];
      start(MoaLearner.setting(nominal, new MoaLearner(new HoeffdingTree(), nominal), 0));
      width = row.width();
    } else if (row.width() != width) {
      throw new InputException("expected rows of %d features, got %d", width, row.width());
    }
    Alarm found = scan(row);
    alarm = found == null ? null : found.after(rows);
    rows++;
    averaged = found == null ? averaged : 0;
    if (Double.isFinite(row.value(0, 0))) {
      mean += (row.value(0, 0) - mean) / ++averaged;
    }
  }

  @Override
  public Alarm getAlarm() {
    return alarm;
  }

  @Override
  public boolean getChange() {
    return alarm != null;
  }

  /** MOA's learners would drop a change that came with a warning. */
  @Override
  public boolean getWarningZone() {
    return width > 0 && alarm == null && closeness() >= WARNING_LEVEL;
  }

  /**
   * MOA's prediction of the next value: the mean of the first feature since the last alarm, or 0
   * before any value. {@link #statistic} has the test's statistic.
   */
  @Override
  public double getEstimation() {
    return mean;
  }

  @Override
  public double getDelay() {
    return 0;
  }

  @Override
  public double[] getOutput() {
    double warning = getWarningZone() ? 1 : 0;
    return new double[] {getChange() ? 1 : 0, warning, getDelay(), getEstimation()};
  }

  @Override
  public void getDescription(StringBuilder out, int indent) {
    out.append(getCLICreationString(ChangeDetector.class).trim());
  }

  /** MOA's own copying would not find our classes if we joined a running JVM. */
  @Override
  public RowChangeDetector copy() {
    try {
      return (RowChangeDetector) ForPython.load(ForPython.save(this));
    } catch (IOException | ClassNotFoundException failure) {
      throw new IllegalStateException("the detector cannot be copied", failure);
    }
  }
}
