package moadrift.task;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import moa.classifiers.core.driftdetection.AbstractRowChangeDetector;
import moa.classifiers.core.driftdetection.ChangeDetector;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Needs;
import moadrift.core.Setting;

/**
 * A supervised detector: any of MOA's, given 1 for each wrong prediction and 0 for a right one.
 *
 * <p>A regressor's absolute error e is given as e / (e + d), where d is the mean absolute deviation
 * of its training labels. That has no unit, and lies from 0 to 1, as these detectors assume.
 *
 * <p>It starts anew with each model, and is not shown the errors on a model's own training rows.
 * As in MOA's own learners, a change counts as starting with the warning, or else with the alarm.
 */
public final class OnErrors extends AbstractRowChangeDetector {
  private static final long serialVersionUID = 1L;

  /** Those that are not defined on 0 and 1 alone. */
  private static final Set<String> TAKE_FRACTIONS = Set.of("ADWINChangeDetector", "CusumDM",
      "GeometricMovingAverageDM", "HDDM_A_Test", "HDDM_W_Test", "PageHinkleyDM");

  private final ChangeDetector prototype;
  private ChangeDetector running;
  private boolean regresses;
  private double deviation;
  private long warnedRows;

  /** For restoring a saved one. */
  public OnErrors() {
    this(null);
  }

  public OnErrors(ChangeDetector prototype) {
    this.prototype = prototype;
  }

  /** The detector itself if it watches rows, and otherwise the same on the model's errors. */
  public static RowChangeDetector unlessOurs(Object detector) {
    return detector instanceof RowChangeDetector ours
        ? ours : new OnErrors((ChangeDetector) detector);
  }

  @Override
  public Needs needs() {
    return Needs.LABELS;
  }

  @Override
  public boolean watchesRegressors() {
    return TAKE_FRACTIONS.contains(prototype.getClass().getSimpleName());
  }

  @Override
  public void start(Setting setting) {
    regresses = setting.learner().regresses();
    restart();
  }

  @Override
  public void learn(Block reference) {
    double[] labels = reference.labelled().labels();
    double mean = Arrays.stream(labels).average().orElse(0);
    deviation = Arrays.stream(labels).map(label -> Math.abs(label - mean)).average().orElse(0);
    restart();
  }

  /** Some of MOA's read their options only when they are reset. */
  private void restart() {
    warnedRows = 0;
    running = prototype.copy();
    running.prepareForUse();
    running.resetLearning();
  }

  @Override
  public Alarm scan(Block block) {
    for (int row = 0; row < block.size(); row++) {
      if (!Double.isNaN(block.labels()[row])) {
        if (block.predictions() == null || Double.isNaN(block.predictions()[row])) {
          throw new InputException("this detector watches errors; expected each row's prediction");
        }
        double error = Math.abs(block.labels()[row] - block.predictions()[row]);
        running.input(error == 0 ? 0 : regresses ? error / (error + deviation) : 1);
        if (running.getChange()) {
          long start = row - warnedRows;
          warnedRows = 0;
          return new Alarm(row, Double.NaN, Double.NaN, new int[0], start, List.of());
        }
      }
      warnedRows = running.getWarningZone() ? warnedRows + 1 : 0;
    }
    return null;
  }

  @Override
  public void getDescription(StringBuilder out, int indent) {
    out.append(prototype.getCLICreationString(ChangeDetector.class).trim());
  }
}
