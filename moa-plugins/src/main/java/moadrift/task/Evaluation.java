package moadrift.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import moa.classifiers.core.driftdetection.Periodic;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moa.tasks.TaskMonitor;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Learner;
import moadrift.core.Limits;
import moadrift.core.Setting;
import moadrift.loop.Loop;
import moadrift.loop.Pipeline;
import moadrift.loop.ProbabilityScore;
import moadrift.loop.Step;
import moadrift.loop.Stopwatch;
import moadrift.loop.Stopwatch.Role;
import moadrift.pipeline.Replace;
import moadrift.pipeline.Replay;
import moadrift.pipeline.SimulatedLearner;
import moadrift.pipeline.StandardPipeline;
import moadrift.pipeline.WarmUp;
import moadrift.plugin.Heartbeat;
import moadrift.plugin.MoaLearner;

/**
 * The loop under measurement: it adds a warm-up, a check of the labels, a hash and the metrics.
 *
 * <p>For each of its passes over the stream, the caller calls {@link #start}, pushes as many rows
 * as {@link #rowsWanted} says until none are left, and calls {@link #finish}.
 */
public final class Evaluation implements AutoCloseable {
  private static final int DEFAULT_BLOCK_ROWS = 4096;
  private static final int DEFAULT_BLOCK_VALUES = 1 << 21;

  /** What this JVM has compiled already. */
  private static final Set<String> WARM = ConcurrentHashMap.newKeySet();

  /**
   * What messages say about the stream.
   *
   * @param numericClass whether the class column holds plain numbers, which might not be classes
   * @param whereIsLabel names the place of a label of the latest block
   */
  public record Origin(String name, boolean numericClass, IntFunction<String> whereIsLabel) {}

  private final RunOptions options;
  private final RowChangeDetector detector;
  private final TaskMonitor monitor;
  private final int trainRows;
  private Origin origin;
  private Setting setting;
  private Loop loop;
  private LabelCheck labelCheck;
  private ProbabilityScore probabilityScore;
  private StreamHash hash;
  private String streamHash;
  private double[][] explanation;
  private Map<String, Double> firstPass = Map.of();
  private long loadNanos;
  private long loadingSince;

  /** The monitor can cancel a push. */
  public Evaluation(RunOptions options, RowChangeDetector detector, TaskMonitor monitor) {
    this.options = options;
    this.detector = detector;
    this.monitor = monitor;
    this.trainRows = options.train.intValue();
  }

  /** An offline method finds its alarms in one pass, and a second one handles them. */
  public int passes() {
    return detector.traits().offline() ? 2 : 1;
  }

  /** Begins a pass over the stream. With a {@code clock}, each row ends in its time. */
  public void start(boolean[] nominal, boolean clock, Learner learner, Origin passOrigin) {
    if (learner.regresses() && detector.traits().ownModel()) {
      throw new InputException("this method is a classifier itself, and the model is a regressor;"
          + " expected a detector that watches features");
    }
    setting = options.setting(nominal, learner, options.seed.intValue()).withClock(clock);
    origin = passOrigin;
    Limits.checkKept(Math.max(trainRows, options.block.intValue()), setting.width());
    labelCheck = new LabelCheck(origin, trainRows, learner.regresses());
    hash = new StreamHash();
    if (loop == null) {
      loop = options.loop(options.pipeline(detector, setting));
      Heartbeat.under(monitor, this::warmUp);
    } else {
      Pipeline first = loop.pipeline();
      first.stopwatch().switchTo(Role.DETECT);
      Replay alarms = new Replay(first.detector().hindsight());
      first.stopwatch().switchTo(Role.IDLE);
      firstPass = metrics();
      loop = options.loop(options.around(alarms, detector.traits(), setting));
      first.release();
    }
    probabilityScore = new ProbabilityScore();
    if (learner.regresses()) {
      loop.scoreQuantities();
    } else if (!(learner instanceof SimulatedLearner)) {
      loop.scoreProbabilities(probabilityScore);
    }
    loadingSince = System.nanoTime();
  }

  /** How many rows to read for the next push. The time until then counts as loading. */
  public int rowsWanted() {
    loadingSince = System.nanoTime();
    if (!loop.trained()) {
      return trainRows - (int) loop.rows();
    }
    return blockRows() * Math.max(1, defaultBlockRows() / blockRows());
  }

  public Step push(Block rows) {
    return push(rows, () -> {});
  }

  /** Checks the rows and pushes them to the loop, block by block. */
  public Step push(Block rows, Runnable afterRow) {
    labelCheck.check(rows.labels());
    hash.add(rows.firstColumns(setting.width()));
    if (setting.learner() instanceof SimulatedLearner simulated) {
      simulated.tell(rows.labels());
    }
    loadNanos += System.nanoTime() - loadingSince;
    int size = loop.trained() ? blockRows() : rows.size();
    List<Step> steps = new ArrayList<>();
    Heartbeat.under(monitor, () -> {
      for (int row = 0; row < rows.size(); row += size) {
        steps.add(loop.push(rows.slice(row, Math.min(row + size, rows.size())), afterRow));
        Heartbeat.check();
      }
    });
    return Step.join(steps);
  }

  /** Ends a pass. */
  public void finish() {
    if (loop.rowsAfterTraining() == 0) {
      throw new InputException(
          "%s: expected more than the %d rows to train on, found %d; lower --train (-t in MOA)",
          origin.name(), trainRows, loop.rows());
    }
    if (streamHash == null) {
      streamHash = hash.finish();
      explanation = loop.pipeline().detector().explanation();
    } else if (!streamHash.equals(hash.finish())) {
      throw new InputException(
          "%s: an offline detector reads its stream twice, and the rows differed", origin.name());
    }
  }

  /** The metrics so far, by name; NaN is undefined. A second pass owes the first one's costs. */
  public Map<String, Double> metrics() {
    Stopwatch stopwatch = loop.pipeline().stopwatch();
    double detect = stopwatch.seconds(Role.DETECT) + firstPass.getOrDefault("r_dd", 0.0);
    double sum = stopwatch.seconds(Role.PREDICT) + detect + stopwatch.seconds(Role.HANDLE);
    Map<String, Double> metrics = loop.score().metrics();
    if (!setting.learner().regresses()) {
      metrics.put("roc_auc", probabilityScore.rocAuc());
      metrics.put("log_loss", probabilityScore.logLoss());
    }
    metrics.put("refits", (double) loop.refits());
    metrics.put("req_labels", firstPass.getOrDefault("req_labels", loop.requestedLabels()));
    metrics.put("dd_us_per_row", 1e6 * detect / loop.rowsAfterTraining());
    metrics.put("r_predict", stopwatch.seconds(Role.PREDICT));
    metrics.put("r_dd", detect);
    metrics.put("r_handle", stopwatch.seconds(Role.HANDLE));
    metrics.put("r_sum", sum);
    metrics.put("rro", sum / (sum - detect));
    metrics.put("r_load", loadNanos / 1e9);
    metrics.put("r_bridge",
        stopwatch.seconds(Role.BRIDGE) + firstPass.getOrDefault("r_bridge", 0.0));
    return metrics;
  }

  public Loop loop() {
    return loop;
  }

  public int blockRows() {
    return options.block.intValue() > 0 ? options.block.intValue() : defaultBlockRows();
  }

  /** Null until a pass has ended. */
  public String streamHash() {
    return streamHash;
  }

  /** The detector's own, once a pass has ended. */
  public double[][] explanation() {
    return explanation;
  }

  @Override
  public void close() {
    if (loop != null) {
      loop.pipeline().release();
    }
  }

  private int defaultBlockRows() {
    return Math.min(DEFAULT_BLOCK_ROWS, Math.max(1, DEFAULT_BLOCK_VALUES / setting.width()));
  }

  private void warmUp() {
    if (detector.traits().warmsUp() && WARM.add(detector.toString())) {
      Setting cheap = options.setting(setting.nominal(), WarmUp.cheapLearner(), 0);
      // Under the budget handling its committee, not the detector, would use up the time.
      Replace replace = new Replace(trainRows / 2);
      Pipeline plain =
          detector.copy().pipeline(copy -> new StandardPipeline(copy, replace, cheap), cheap);
      WarmUp.run(plain, setting.nominal());
    }
    if (setting.learner() instanceof MoaLearner learner && WARM.add(learner.name())) {
      Setting small = options.setting(setting.nominal(), learner, 0);
      WarmUp.run(new StandardPipeline(new Periodic(), new Replace(0), small), setting.nominal());
    }
  }
}
