package moadrift.pipeline;

import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Detector;
import moadrift.core.Model;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.loop.Labels;
import moadrift.loop.Outbox;
import moadrift.loop.Pipeline;
import moadrift.loop.Stopwatch;
import moadrift.loop.Stopwatch.Role;

/** A model that is frozen between refits, a detector that watches, and a handling that responds. */
public final class StandardPipeline implements Pipeline {
  private static final long serialVersionUID = 1L;

  /** Predictions past a refit are wasted, so a new model looks only this far ahead at first. */
  private static final int FIRST_LOOKAHEAD = 2048;

  private final Detector detector;
  private final Needs needs;
  private final Handling handling;
  private final Setting setting;
  private final Stopwatch stopwatch = new Stopwatch();
  private boolean withConfidence;
  private Model model;
  private long rows;
  private long fittedAt;
  private Block awaitingLabels;

  public StandardPipeline(Detector detector, Handling handling, Setting setting) {
    this.detector = detector;
    this.needs = detector.needs();
    this.handling = handling;
    this.setting = setting;
  }

  @Override
  public void train(Block training) {
    detector.start(setting);
    withConfidence = detector.readsConfidence();
    rows = training.size();
    fit(training.labelled());
    // Predicting here also takes the model's first-call costs out of the timed part.
    Block predicted = predict(training);
    if (withConfidence) {
      detector.checkConfidence(predicted);
    }
    detector.learn(needs.predictions() ? predicted : training.features());
    handling.start(training);
  }

  @Override
  public double[] advance(Block block, Outbox outbox) {
    Block predicted = switch (needs) {
      case NOTHING, FEATURES -> scanThenPredict(block, outbox);
      case MODEL -> predictThenScan(block, outbox);
      case LABELS -> predictThenAsk(block, outbox);
    };
    stopwatch.switchTo(Role.HANDLE);
    rows += predicted.size();
    handling.observe(predicted);
    if (awaitingLabels == null) {
      actIfDue(outbox);
    }
    stopwatch.switchTo(Role.IDLE);
    return predicted.predictions();
  }

  private Block scanThenPredict(Block block, Outbox outbox) {
    int scanned = scan(block, rows, outbox);
    stopwatch.switchTo(Role.PREDICT);
    return predict(block.head(scanned));
  }

  private Block predictThenScan(Block block, Outbox outbox) {
    stopwatch.switchTo(Role.PREDICT);
    long lookahead = Math.min(handling.due() - rows, Math.max(FIRST_LOOKAHEAD, rows - fittedAt));
    Block predicted = predict(block.head((int) Math.min(lookahead, block.size())));
    return predicted.head(scan(predicted, rows, outbox));
  }

  /** A row's label is given only once its prediction is final, so no alarm may cut this step. */
  private Block predictThenAsk(Block block, Outbox outbox) {
    stopwatch.switchTo(Role.PREDICT);
    int step = (int) Math.min(handling.due() - rows, detector.rowsToNextTest());
    awaitingLabels = predict(block.head(step));
    outbox.request(rows, rows + awaitingLabels.size());
    return awaitingLabels;
  }

  /** Scans through alarms until the block ends or a refit is due; returns the rows consumed. */
  private int scan(Block block, long firstRow, Outbox outbox) {
    // A baseline's counting is not detection, so it has no R_DD.
    stopwatch.switchTo(needs == Needs.NOTHING ? Role.HANDLE : Role.DETECT);
    int done = 0;
    while (true) {
      int end = (int) Math.min(block.size(), handling.due() - firstRow);
      Alarm found = done < end ? detector.scan(block.slice(done, end)) : null;
      if (found == null) {
        return end;
      }
      Alarm alarm = found.after(firstRow + done);
      outbox.alarm(alarm);
      handling.alarm(alarm);
      done += (int) found.row() + 1;
    }
  }

  @Override
  public void receive(Labels labels, Outbox outbox) {
    if (awaitingLabels != null) {
      Block labelled = awaitingLabels.withLabels(labels.values());
      awaitingLabels = null;
      scan(labelled, rows - labelled.size(), outbox);
      stopwatch.switchTo(Role.HANDLE);
      actIfDue(outbox);
    } else {
      stopwatch.switchTo(Role.HANDLE);
      refit(handling.receive(labels), outbox);
    }
    stopwatch.switchTo(Role.IDLE);
  }

  @Override
  public boolean takesLateLabels() {
    return needs != Needs.LABELS;
  }

  private void actIfDue(Outbox outbox) {
    if (rows >= handling.due()) {
      refit(handling.act(outbox), outbox);
    }
  }

  private void refit(Block training, Outbox outbox) {
    Block labelled = training == null ? null : training.labelled();
    if (labelled == null || labelled.size() == 0) {
      return;
    }
    model.release();
    fit(labelled);
    outbox.refitted();
    if (needs.predictions()) {
      stopwatch.switchTo(Role.DETECT);
      detector.learn(predict(training));
    }
  }

  private void fit(Block labelled) {
    model = setting.learner().fit(labelled, setting.seed(), 1);
    fittedAt = rows;
  }

  /** The model never sees labels here, and they go on only to a detector that needs them. */
  private Block predict(Block block) {
    Block predicted = model.predict(block.features(), withConfidence);
    return needs == Needs.LABELS ? predicted.withLabels(block.labels()) : predicted;
  }

  @Override
  public double[] peek(Block block) {
    return predict(block).predictions();
  }

  @Override
  public int reach() {
    return handling.reach();
  }

  @Override
  public Detector detector() {
    return detector;
  }

  @Override
  public Stopwatch stopwatch() {
    return stopwatch;
  }

  @Override
  public void release() {
    if (model != null) {
      model.release();
    }
    detector.release();
  }
}
