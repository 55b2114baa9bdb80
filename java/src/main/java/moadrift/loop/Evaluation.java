package moadrift.loop;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Limits;
import moadrift.loop.Stopwatch.Role;

/** Feeds a source to the loop, block by block, and measures the run. */
public final class Evaluation {
  private static final int DEFAULT_BLOCK_ROWS = 4096;
  private static final int DEFAULT_BLOCK_VALUES = 1 << 21;

  private final Source source;
  private final Loop loop;
  private final int trainRows;
  private final int blockRows;
  private final long rowLimit;
  private final ClassCheck classCheck;
  private final StreamHash hash = new StreamHash();
  private Consumer<double[]> labelTap = labels -> {};
  private long loadNanos;
  private String streamHash;
  private Map<String, Double> firstPass = Map.of();
  private String firstHash;

  /** A {@code blockRows} of 0 chooses the default, which is smaller for very wide streams. */
  public Evaluation(Source source, Loop loop, int trainRows, int blockRows, long rowLimit) {
    int width = source.nominal().length;
    Limits.checkKept(Math.max(trainRows, blockRows), width);
    this.source = source;
    this.loop = loop;
    this.trainRows = trainRows;
    this.blockRows = blockRows > 0
        ? blockRows : Math.min(DEFAULT_BLOCK_ROWS, Math.max(1, DEFAULT_BLOCK_VALUES / width));
    this.rowLimit = rowLimit;
    this.classCheck = new ClassCheck(source, trainRows);
  }

  /** Shows each block's labels, uncounted, to a simulation of a model. */
  public void tapLabels(Consumer<double[]> tap) {
    labelTap = tap;
  }

  /** Makes this the second pass of an offline method, which owes the first one's costs. */
  public void follow(Evaluation first) {
    firstPass = first.figures();
    firstHash = first.streamHash;
  }

  /** Takes one block through the loop; false once the stream has ended. */
  public boolean step(Runnable afterRow) {
    Block block = load();
    if (block != null) {
      loop.push(block, afterRow);
      return true;
    }
    if (loop.rowsAfterTraining() == 0) {
      throw new InputException(
          "%s: expected more than the %d rows to train on, found %d; lower --train (-t in MOA)",
          source.name(), trainRows, loop.rows());
    }
    streamHash = hash.finish();
    if (firstHash != null && !firstHash.equals(streamHash)) {
      throw new InputException(
          "%s: an offline detector reads its stream twice, and the rows differed", source.name());
    }
    return false;
  }

  private Block load() {
    long start = System.nanoTime();
    long wanted = loop.trained() ? blockRows : trainRows - loop.rows();
    wanted = Math.min(wanted, rowLimit - loop.rows());
    Block block = wanted > 0 ? source.next((int) wanted) : null;
    if (block != null) {
      classCheck.check(block.labels());
      hash.add(block);
      labelTap.accept(block.labels());
    }
    loadNanos += System.nanoTime() - start;
    return block;
  }

  public double progress() {
    double ofLimit = rowLimit == Long.MAX_VALUE ? -1 : (double) loop.rows() / rowLimit;
    return Math.max(source.progress(), ofLimit);
  }

  /** The figures so far, by their documented names. NaN stands for undefined. */
  public Map<String, Double> figures() {
    Stopwatch stopwatch = loop.pipeline().stopwatch();
    double detect = stopwatch.seconds(Role.DETECT) + firstPass.getOrDefault("r_dd", 0.0);
    double sum = stopwatch.seconds(Role.PREDICT) + detect + stopwatch.seconds(Role.HANDLE);
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("accuracy", loop.score().accuracy());
    figures.put("f1", loop.score().f1());
    figures.put("kappa", loop.score().kappa());
    figures.put("req_labels", firstPass.getOrDefault("req_labels", loop.requestedLabels()));
    figures.put("dd_us_per_row", 1e6 * detect / loop.rowsAfterTraining());
    figures.put("r_predict", stopwatch.seconds(Role.PREDICT));
    figures.put("r_dd", detect);
    figures.put("r_handle", stopwatch.seconds(Role.HANDLE));
    figures.put("r_sum", sum);
    figures.put("rro", sum / (sum - detect));
    figures.put("r_load", loadNanos / 1e9 + firstPass.getOrDefault("r_load", 0.0));
    figures.put("r_bridge",
        stopwatch.seconds(Role.BRIDGE) + firstPass.getOrDefault("r_bridge", 0.0));
    return figures;
  }

  public Loop loop() {
    return loop;
  }

  public int blockRows() {
    return blockRows;
  }

  /** Null until the stream has ended. */
  public String streamHash() {
    return streamHash;
  }
}
