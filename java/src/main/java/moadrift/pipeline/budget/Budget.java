package moadrift.pipeline.budget;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.Forecast;
import moadrift.core.Model;
import moadrift.core.Setting;
import moadrift.loop.EventSink;
import moadrift.loop.Labels;
import moadrift.pipeline.Handling;
import moadrift.pipeline.budget.QueryStrategy.Reason;

/**
 * Keeps a model current on a budget of labels, and does it no harm. The original model serves
 * unless a {@link Challenger} is winning the {@link Trial}. Alarms only tell the
 * {@link QueryStrategy} when labels are worth asking for. The watched model is the original.
 */
public final class Budget implements Handling {
  private static final long serialVersionUID = 1L;

  /** Beyond this, more training rows would only make it slower to react. */
  private static final int LARGEST_SCALE = 5000;

  private final double budget;
  private final Part without;
  private final Deque<Long> alarmsAhead = new ArrayDeque<>();
  /** The rows whose label may still come, and of those the ones that were not requested. */
  private final Map<Long, Entry> open = new HashMap<>();
  private final Deque<Entry> unrequested = new ArrayDeque<>();
  private final ErrorCusum errors = new ErrorCusum();
  private Model original;
  private Target target;
  private Challenger challenger;
  private Trial trial;
  private QueryStrategy strategy;
  private long rows;
  // These two are of the rows that the detector has scanned.
  private transient Forecast forecast;
  private transient List<Entry> scannedEntries;

  public Budget(double budget, Part without) {
    this.budget = budget;
    this.without = without;
  }

  @Override
  public void start(Block training, Setting setting) {
    Block labelled = training.labelled();
    original = setting.learner().fit(labelled, setting.seed(), 1);
    target = setting.learner().regresses()
        ? new Quantity(original.goal(new double[0]).metric(), labelled.labels())
        : new Classes(original, labelled.labels());
    Forecast own = original.forecast(training.features().tail(LARGEST_SCALE));
    IntStream.range(0, own.predictions().length).forEach(row -> target.observe(own, row));
    challenger = new Challenger(target, training, setting, without);
    trial = new Trial(target, original);
    strategy = new QueryStrategy(
        budget, Math.min(training.size(), LARGEST_SCALE), setting.seed(), without, errors);
    rows = training.size();
  }

  /** Takes rows that an earlier release had asked about, with NaN where no label has come yet. */
  public void replay(Block asked, long[] numbers) {
    Forecast own = numbers.length == 0 ? null : original.forecast(asked.features());
    for (int i = 0; i < numbers.length; i++) {
      rows = numbers[i] + 1;
      keep(opened(new Entry(numbers[i], asked.row(i)), own, i), true, rows);
      if (!Double.isNaN(asked.labels()[i])) {
        offer(new Labels(new long[] {numbers[i]}, new double[] {asked.labels()[i]}, true));
        challenger.renew(List.of());
      }
    }
  }

  @Override
  public Block watchedPredictions(Block block, boolean withConfidence) {
    return original.predict(block, withConfidence);
  }

  @Override
  public boolean keepsWatchedModel() {
    return true;
  }

  @Override
  public void alarm(Alarm alarm) {
    if (without != Part.ALARMS) {
      alarmsAhead.add(alarm.row());
    }
  }

  /** Stops at the first row that it asks about, whose label may serve the very next row. */
  @Override
  public double[] predict(Block scanned, int from, int to, EventSink events) {
    if (from == 0) {
      rows = scanned.first();
      forecast = original.forecast(scanned.features());
      scannedEntries = entries(scanned);
    }
    List<double[]> estimates = new ArrayList<>();
    boolean corrected = trial.challengerServes();
    int end = from;
    for (boolean requested = false; end < to && !requested; end++, rows++) {
      Entry entry = opened(scannedEntries.get(end), forecast, end);
      double[] estimate = corrected ? challenger.estimate(entry, coming()) : entry.estimate;
      estimates.add(estimate);
      requested = request(entry, target.margin(estimate), events);
      keep(entry, requested, events.earliestOffer());
    }
    if (events.wantsProbabilities()) {
      events.probabilities(corrected ? target.probabilities(estimates.toArray(double[][]::new))
          : forecast.probabilities().slice(from, end));
    }
    return Vec.of(end - from,
        i -> corrected ? target.decide(estimates.get(i)) : forecast.predictions()[from + i]);
  }

  private boolean request(Entry entry, double margin, EventSink events) {
    while (!alarmsAhead.isEmpty() && alarmsAhead.peek() <= rows) {
      alarmsAhead.remove();
      strategy.startBurst();
    }
    Reason reason = strategy.choose(margin, trial.challengerServes(), trial.isPromising());
    if (reason == Reason.DOUBT) {
      entry.doubtful = true;
      events.requestDoubtful(rows);
    } else if (reason == Reason.RANDOM) {
      entry.standsFor = 1 / strategy.randomRate();
      events.request(rows, rows + 1);
    }
    return reason != Reason.NONE;
  }

  private void keep(Entry entry, boolean requested, long earliestOffer) {
    while (!unrequested.isEmpty() && unrequested.peek().row < earliestOffer) {
      close(unrequested.remove());
    }
    if (requested || entry.row >= earliestOffer) {
      open.put(entry.row, entry);
      challenger.keep(entry);
      if (!requested) {
        unrequested.add(entry);
      }
    }
  }

  private void close(Entry entry) {
    open.remove(entry.row);
    entry.closed = true;
  }

  @Override
  public Block receive(Labels labels, EventSink events) {
    offer(labels);
    return null;
  }

  @Override
  public void offer(Labels labels) {
    for (int i = 0; i < labels.rows().length; i++) {
      Entry entry = open.get(labels.rows()[i]);
      if (entry != null) {
        if (!Double.isNaN(labels.values()[i])) {
          learn(entry, labels.values()[i]);
        }
        close(entry);
      }
    }
  }

  @Override
  public void afterLabels(EventSink events) {
    for (int renewed = challenger.renew(coming()); renewed > 0; renewed--) {
      events.refitted();
    }
  }

  private void learn(Entry entry, double label) {
    strategy.noteDelay(rows - entry.row - 1);
    double[] estimate = challenger.learn(entry, label, coming(), strategy.lateLabels());
    double prediction = target.decide(estimate);
    if (!entry.doubtful && errors.check(entry.row, target.isWrong(label, prediction))) {
      challenger.forgetBefore(errors.riseStart());
      strategy.startBurst();
    }
    trial.add(label, new Trial.Answer(entry.prediction, entry.estimate),
        new Trial.Answer(prediction, estimate), strategy.lateLabels());
    target.count(label, entry.standsFor);
  }

  @Override
  public double[] peek(Block block) {
    Forecast own = original.forecast(block);
    if (!trial.challengerServes()) {
      return own.predictions();
    }
    List<Entry> entries = entries(block);
    return Vec.of(block.size(), i -> target.decide(
        challenger.estimate(opened(entries.get(i), own, i), entries.subList(i, block.size()))));
  }

  private static List<Entry> entries(Block block) {
    return IntStream.range(0, block.size())
        .mapToObj(i -> new Entry(block.first() + i, block.row(i))).toList();
  }

  private Entry opened(Entry entry, Forecast own, int place) {
    entry.prediction = own.predictions()[place];
    entry.estimate = target.observe(own, place);
    challenger.stamp(entry);
    return entry;
  }

  /** The scanned rows that have yet to be predicted. */
  private List<Entry> coming() {
    return scannedEntries == null ? List.of()
        : scannedEntries.subList((int) (rows - scannedEntries.get(0).row), scannedEntries.size());
  }

  @Override
  public Map<String, Object> serving() {
    return trial.challengerServes()
        ? challenger.parts(original) : Map.of("models", List.of(original));
  }

  @Override
  public int reach() {
    return 1;
  }

  @Override
  public void release() {
    if (challenger != null) {
      original.release();
      challenger.release();
    }
  }
}
