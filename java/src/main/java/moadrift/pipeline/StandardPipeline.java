package moadrift.pipeline;

import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Detector;
import moadrift.core.InputException;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.loop.EventSink;
import moadrift.loop.Labels;
import moadrift.loop.Pipeline;
import moadrift.loop.Stopwatch;
import moadrift.loop.Stopwatch.Role;

/** A detector that watches the rows, and a handling that predicts them and responds to alarms. */
public final class StandardPipeline implements Pipeline {
  private static final long serialVersionUID = 1L;

  /** Predictions past a refit are wasted, so a new model looks only this far ahead at first. */
  private static final int FIRST_LOOKAHEAD = 2048;

  private final Detector detector;
  private final Needs needs;
  private final boolean readsConfidence;
  private final Handling handling;
  private final Setting setting;
  private final Stopwatch stopwatch = new Stopwatch();
  private long rows;
  private long fittedAt;
  // These last no longer than one push of the loop.
  private transient Block prefetched;
  private transient Block predictedAhead;
  private transient Block scanned;
  private transient Block awaitingLabels;

  public StandardPipeline(Detector detector, Handling handling, Setting setting) {
    this.detector = detector;
    this.needs = detector.needs();
    this.readsConfidence = detector.traits().readsConfidence();
    this.handling = handling;
    this.setting = setting;
  }

  @Override
  public void train(Block training) {
    if (needs.predictions() && setting.learner().regresses() && !detector.watchesRegressors()) {
      throw new InputException("this detector watches a classifier, and the model is a regressor;"
          + " expected one that watches features, or the size of errors, as MOA's ADWIN does");
    }
    detector.start(setting);
    handling.start(modelled(training), setting);
    rows = training.size();
    fittedAt = rows;
    // Predicting here also takes the model's first-call costs out of the timed part.
    Block predicted = withPredictions(training);
    if (readsConfidence && Double.isNaN(predicted.confidences()[0])) {
      throw new InputException("this detector watches confidence; the model has no predict_proba");
    }
    detector.learn(watched(needs.predictions() ? predicted : training.features()));
  }

  @Override
  public void prefetch(Block coming, EventSink events) {
    prefetched = coming;
    predictedAhead = null;
    if (events.wantsProbabilities()) {
      handling.expectProbabilities();
    }
  }

  @Override
  public double[] advance(Block block, EventSink events) {
    if (scanned == null || rows == scanned.first() + scanned.size()) {
      Block coming = handling.keepsWatchedModel()
          ? prefetched.skip((int) (rows - prefetched.first())) : block;
      scanned = modelled(watch(coming, events)).at(rows);
    }
    stopwatch.switchTo(Role.PREDICT);
    int from = (int) (rows - scanned.first());
    double[] predictions =
        handling.predict(scanned, from, Math.min(scanned.size(), from + block.size()), events);
    rows += predictions.length;
    if (awaitingLabels == null) {
      act(events);
    }
    stopwatch.switchTo(Role.IDLE);
    return predictions;
  }

  /** Shows the detector the first rows of a block, and returns them as it was shown them. */
  private Block watch(Block block, EventSink events) {
    if (!needs.predictions()) {
      return block.head(scan(block, rows, events));
    }
    stopwatch.switchTo(Role.PREDICT);
    int most = (int) Math.min(block.size(), handling.due() - rows);
    if (needs == Needs.MODEL) {
      Block predicted = predictAhead(block.head(most));
      return predicted.head(scan(predicted, rows, events));
    }
    if (predictedAhead == null || rows == predictedAhead.first() + predictedAhead.size()) {
      predictedAhead = predictAhead(block.head(most)).at(rows);
    }
    // A row's label is given only once its prediction is final, so no alarm may cut that step.
    int from = (int) (rows - predictedAhead.first());
    int step = Math.min(most, detector.rowsToNextTest());
    awaitingLabels = predictedAhead.slice(from, Math.min(predictedAhead.size(), from + step));
    events.request(rows, rows + awaitingLabels.size());
    return awaitingLabels;
  }

  private Block predictAhead(Block block) {
    long lookahead = handling.learnsEachRow() ? 1 : Math.max(FIRST_LOOKAHEAD, rows - fittedAt);
    return withPredictions(block.head((int) Math.min(block.size(), lookahead)));
  }

  /** Scans through alarms until the block ends or the handling is due; returns the rows scanned. */
  private int scan(Block block, long firstRow, EventSink events) {
    // A baseline's counting is not detection, so it has no R_DD.
    stopwatch.switchTo(needs == Needs.NOTHING ? Role.HANDLE : Role.DETECT);
    Block shown = watched(block);
    int done = 0;
    while (true) {
      int end = (int) Math.min(block.size(), handling.due() - firstRow);
      Alarm found = done < end ? detector.scan(shown.slice(done, end)) : null;
      if (found == null) {
        return end;
      }
      Alarm alarm = found.after(firstRow + done);
      events.alarm(alarm);
      handling.alarm(alarm);
      done += (int) found.row() + 1;
    }
  }

  @Override
  public void receive(Labels labels, EventSink events) {
    if (awaitingLabels != null) {
      Block labelled = awaitingLabels.withLabels(labels.values());
      awaitingLabels = null;
      scan(labelled, rows - labelled.size(), events);
      act(events);
    } else if (labels.offered()) {
      stopwatch.switchTo(Role.HANDLE);
      handling.offer(labels);
    } else {
      stopwatch.switchTo(Role.HANDLE);
      renewReference(handling.receive(labels, events));
    }
    stopwatch.switchTo(Role.IDLE);
  }

  @Override
  public void afterLabels(EventSink events) {
    stopwatch.switchTo(Role.HANDLE);
    handling.afterLabels(events);
    stopwatch.switchTo(Role.IDLE);
  }

  private void act(EventSink events) {
    stopwatch.switchTo(Role.HANDLE);
    renewReference(handling.act(events));
  }

  /** A detector that watches a model starts anew with each one. */
  private void renewReference(Block refittedOn) {
    if (refittedOn != null && needs.predictions()) {
      fittedAt = rows;
      predictedAhead = null;
      stopwatch.switchTo(Role.DETECT);
      detector.learn(watched(withPredictions(refittedOn)));
    }
  }

  /** Rows may end in columns that are for the model alone. */
  private Block watched(Block block) {
    return block.firstColumns(setting.width() + (setting.clock() ? 1 : 0));
  }

  /** A clock that ends the rows is for the detector alone. */
  private Block modelled(Block block) {
    boolean endsInClock = setting.clock() && block.width() == setting.width() + 1;
    return endsInClock ? block.firstColumns(setting.width()) : block;
  }

  /** The model never sees labels here, and they go on only to a detector that needs them. */
  private Block withPredictions(Block block) {
    Block predicted = handling.watchedPredictions(modelled(block).features(), readsConfidence);
    return needs == Needs.LABELS ? predicted.withLabels(block.labels()) : predicted;
  }

  @Override
  public boolean takesLateLabels() {
    return needs != Needs.LABELS;
  }

  @Override
  public double[] peek(Block block) {
    return handling.peek(block.features());
  }

  @Override
  public int reach() {
    return handling.reach();
  }

  @Override
  public Detector detector() {
    return detector;
  }

  public Handling handling() {
    return handling;
  }

  @Override
  public Stopwatch stopwatch() {
    return stopwatch;
  }

  @Override
  public void release() {
    handling.release();
    detector.release();
  }
}
