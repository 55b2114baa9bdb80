package moadrift.loop;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.InputException;

/**
 * The only loop. It trains a pipeline on the first rows, passes it the later ones without their
 * labels, scores what it predicts, and answers its requests through the counting oracle.
 */
public final class Loop implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Keeps a pipeline's messages. The pipeline gets this and never the loop. */
  private static final class Messages implements Outbox, Serializable {
    private static final long serialVersionUID = 1L;
    private final List<Alarm> alarms = new ArrayList<>();
    private final Deque<long[]> requests = new ArrayDeque<>();
    private long refits;

    @Override
    public void alarm(Alarm alarm) {
      alarms.add(alarm);
    }

    @Override
    public void request(long[] rows) {
      requests.add(rows);
    }

    @Override
    public void refitted() {
      refits++;
    }
  }

  private final Pipeline pipeline;
  private final int trainRows;
  private final List<Block> training = new ArrayList<>();
  private final Messages messages = new Messages();
  private final Score score = new Score();
  private Oracle oracle;
  private long rows;

  public Loop(Pipeline pipeline, int trainRows) {
    this.pipeline = pipeline;
    this.trainRows = trainRows;
  }

  public void push(Block block) {
    push(block, () -> {});
  }

  /** Takes the next labelled rows, and calls {@code afterRow} as each later one is scored. */
  public void push(Block block, Runnable afterRow) {
    Block features = block.features().at(rows);
    int done = trained() ? 0 : gatherTraining(block.at(rows));
    while (done < block.size()) {
      double[] predictions = pipeline.advance(features.skip(done), messages);
      double[] labels = Arrays.copyOfRange(block.labels(), done, done + predictions.length);
      for (int i = 0; i < labels.length; i++) {
        score.add(labels[i], predictions[i]);
        rows++;
        afterRow.run();
      }
      oracle.reveal(labels);
      while (!messages.requests.isEmpty()) {
        pipeline.receive(oracle.answer(messages.requests.remove()), messages);
      }
      done += labels.length;
    }
  }

  private int gatherTraining(Block block) {
    Block part = block.head(trainRows - (int) rows);
    training.add(part);
    rows += part.size();
    if (rows == trainRows) {
      Block all = Block.join(training);
      training.clear();
      if (Arrays.stream(all.labels()).allMatch(Double::isNaN)) {
        throw new InputException(
            "none of the first %d rows has a label; expected some to train on", trainRows);
      }
      pipeline.train(all);
      oracle = new Oracle(all.labels(), pipeline.reach());
    }
    return part.size();
  }

  public boolean trained() {
    return oracle != null;
  }

  public Pipeline pipeline() {
    return pipeline;
  }

  public Score score() {
    return score;
  }

  public List<Alarm> alarms() {
    return Collections.unmodifiableList(messages.alarms);
  }

  public long refits() {
    return messages.refits;
  }

  public long rows() {
    return rows;
  }

  public long rowsAfterTraining() {
    return Math.max(0, rows - trainRows);
  }

  /** The share of the rows after training whose label was requested. */
  public double requestedLabels() {
    return trained() ? (double) oracle.requested() / rowsAfterTraining() : Double.NaN;
  }
}
