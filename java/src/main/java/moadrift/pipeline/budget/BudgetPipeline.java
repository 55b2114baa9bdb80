package moadrift.pipeline.budget;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Detector;
import moadrift.core.Needs;
import moadrift.core.Setting;
import moadrift.loop.Labels;
import moadrift.loop.Outbox;
import moadrift.loop.Pipeline;
import moadrift.loop.Stopwatch;
import moadrift.loop.Stopwatch.Role;
import moadrift.pipeline.budget.Spending.Reason;
import moadrift.pipeline.budget.Weights.Verdict;

/**
 * The budget handling: a {@link Committee} predicts, and the detector's alarms tell {@link
 * Spending} when labels are worth asking for. A detector that watches a model watches the first
 * one throughout, so nothing here affects its alarms and it can scan whole blocks ahead.
 */
public final class BudgetPipeline implements Pipeline {
  private static final long serialVersionUID = 1L;

  /** Beyond this, more training rows would only make it slower to react. */
  private static final int LARGEST_SCALE = 5000;

  /** A requested row, with what was said of it before its label was known. */
  private record Question(Block row, Poll poll, double prediction, Reason reason)
      implements Serializable {}

  private final Detector detector;
  private final Needs needs;
  private final Setting setting;
  private final double budget;
  private final Part without;
  private final Stopwatch stopwatch = new Stopwatch();
  private final Deque<Long> alarmsAhead = new ArrayDeque<>();
  private final Map<Long, Question> questions = new HashMap<>();
  private final ErrorWatch errors = new ErrorWatch();
  private Member first;
  private Committee committee;
  private Spending spending;
  private transient Block foreseen;

  public BudgetPipeline(Detector detector, Setting setting, double budget, Part without) {
    this.detector = detector;
    this.needs = detector.needs();
    this.setting = setting;
    this.budget = budget;
    this.without = without;
  }

  @Override
  public void train(Block training) {
    detector.start(setting);
    first = new Member(
        setting.learner().fit(training.labelled(), setting.seed(), 1), Integer.MAX_VALUE);
    detector.learn(shown(training.features()));
    int scale = Math.min(training.size(), LARGEST_SCALE);
    committee = new Committee(first, training, scale, setting, without);
    spending = new Spending(budget, scale, setting.seed(), without);
  }

  @Override
  public void foresee(Block rows, Outbox outbox) {
    foreseen = rows;
    stopwatch.switchTo(Role.PREDICT);
    Block shown = shown(rows);
    stopwatch.switchTo(Role.DETECT);
    for (int done = 0; done < shown.size();) {
      Alarm found = detector.scan(shown.skip(done));
      if (found == null) {
        break;
      }
      outbox.alarm(found.after(rows.first() + done));
      if (without != Part.ALARMS) {
        alarmsAhead.add(rows.first() + done + found.row());
      }
      done += (int) found.row() + 1;
    }
    stopwatch.switchTo(Role.IDLE);
  }

  private Block shown(Block rows) {
    Block predicted = first.predictions(rows);
    detector.checkConfidence(predicted);
    return needs.predictions() ? predicted : rows;
  }

  /** Stops at the first row that it asks about, whose label may serve the very next row. */
  @Override
  public double[] advance(Block rows, Outbox outbox) {
    stopwatch.switchTo(Role.PREDICT);
    DoubleStream.Builder predictions = DoubleStream.builder();
    boolean stop = false;
    for (long row = rows.first(); row < rows.first() + rows.size() && !stop; row++) {
      Block coming = foreseen.skip((int) (row - foreseen.first()));
      Poll poll = committee.poll(coming);
      Verdict verdict = committee.count(poll);
      predictions.add(verdict.label());
      if (!alarmsAhead.isEmpty() && alarmsAhead.peek() == row) {
        alarmsAhead.remove();
        spending.wake();
      }
      Reason reason = spending.choose(verdict.lead(), errors.suspicion());
      if (reason != Reason.NONE) {
        questions.put(row, new Question(coming.select(new int[1]), poll, verdict.label(), reason));
        outbox.request(row, row + 1);
      }
      stop = reason != Reason.NONE || committee.refitIsDue();
    }
    stopwatch.switchTo(Role.HANDLE);
    double[] made = predictions.build().toArray();
    if (committee.refitIsDue()) {
      committee.refit(rows.first() + made.length);
      outbox.refitted();
    }
    stopwatch.switchTo(Role.IDLE);
    return made;
  }

  /** Refits wait for the next row, so that labels which come together share one. */
  @Override
  public void receive(Labels labels, Outbox outbox) {
    stopwatch.switchTo(Role.HANDLE);
    long row = labels.rows()[0];
    Question question = questions.remove(row);
    double label = labels.values()[0];
    if (!Double.isNaN(label)) {
      committee.learn(question.row, question.poll, label);
      if (question.reason == Reason.CHECK && errors.check(row, question.prediction != label)) {
        committee.forgetBefore(errors.riseStart());
        spending.wake();
      }
    }
    stopwatch.switchTo(Role.IDLE);
  }

  @Override
  public boolean takesLateLabels() {
    return needs != Needs.LABELS;
  }

  @Override
  public double[] peek(Block rows) {
    return IntStream.range(0, rows.size())
        .mapToDouble(row -> committee.count(committee.poll(rows.skip(row))).label()).toArray();
  }

  @Override
  public int reach() {
    return 1;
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
    if (committee != null) {
      committee.release();
    }
    detector.release();
  }
}
