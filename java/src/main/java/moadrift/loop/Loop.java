package moadrift.loop;

import java.io.Serializable;
import java.nio.DoubleBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import moadrift.core.Alarm;
import moadrift.core.Block;
import moadrift.core.InputException;
import moadrift.core.Probabilities;

/**
 * The only loop. It trains a pipeline on the first rows, passes it the later ones without their
 * labels, scores what it predicts, and answers its requests through a counting labeller.
 */
public final class Loop implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Keeps a pipeline's events until the step ends. The pipeline gets this and never the loop. */
  private static final class Events implements EventSink, Serializable {
    private static final long serialVersionUID = 1L;
    private final List<Alarm> alarms = new ArrayList<>();
    private final Deque<long[]> requests = new ArrayDeque<>();
    private final List<Long> doubtful = new ArrayList<>();
    private long earliestOffer;
    private long refits;
    private boolean wantsProbabilities;
    private transient Probabilities probabilities;

    @Override
    public void alarm(Alarm alarm) {
      alarms.add(alarm);
    }

    @Override
    public void request(long[] rows) {
      requests.add(rows);
    }

    @Override
    public void requestDoubtful(long row) {
      doubtful.add(row);
      request(row, row + 1);
    }

    @Override
    public long earliestOffer() {
      return earliestOffer;
    }

    @Override
    public void refitted() {
      refits++;
    }

    @Override
    public boolean wantsProbabilities() {
      return wantsProbabilities;
    }

    @Override
    public void probabilities(Probabilities latest) {
      probabilities = latest;
    }

    /** Those of the latest predictions. */
    private Probabilities takeProbabilities(int rows) {
      Probabilities taken = probabilities == null ? Probabilities.unknown(rows) : probabilities;
      probabilities = null;
      return taken;
    }
  }

  private final Pipeline pipeline;
  private final int trainRows;
  private final List<Block> training = new ArrayList<>();
  private final Events events = new Events();
  private final Labeller labeller;
  private Scorer score = new Score();
  private ProbabilityScore probabilityScore;
  private long rows;

  public Loop(Pipeline pipeline, int trainRows) {
    this(pipeline, trainRows, new SimulatedLabeller(0));
  }

  public Loop(Pipeline pipeline, int trainRows, Labeller labeller) {
    if (labeller.late() && !pipeline.takesLateLabels()) {
      throw new InputException("this detector needs each label before it can go on, so it runs"
          + " neither live nor with a label delay; expected one that watches features or a model");
    }
    this.pipeline = pipeline;
    this.labeller = labeller;
    this.trainRows = trainRows;
  }

  /** Makes later steps carry class probabilities, which cost some models extra. */
  public void reportProbabilities() {
    events.wantsProbabilities = true;
  }

  /** Says, before the first push, that labels are quantities. */
  public void scoreQuantities() {
    score = new RegressionScore();
  }

  /** Has it score class probabilities, which its steps then do not carry. */
  public void scoreProbabilities(ProbabilityScore into) {
    events.wantsProbabilities = true;
    probabilityScore = into;
  }

  /** Takes the next rows, with NaN for unknown labels. */
  public Step push(Block block) {
    return push(block, () -> {});
  }

  /** Takes the next rows, and calls {@code afterRow} as each one after training is scored. */
  public Step push(Block block, Runnable afterRow) {
    Block features = block.features().at(rows);
    int done = trained() ? 0 : gatherTraining(block.at(rows));
    long first = rows;
    DoubleBuffer all = DoubleBuffer.allocate(block.size() - done);
    boolean reportsProbabilities = events.wantsProbabilities && probabilityScore == null;
    List<Probabilities> probabilities = new ArrayList<>();
    if (all.hasRemaining()) {
      events.earliestOffer = labeller.expect(all.remaining());
      pipeline.prefetch(features.skip(done), events);
    }
    while (all.hasRemaining()) {
      double[] predictions =
          pipeline.advance(features.skip(done).head(labeller.rowsToNextAnswer()), events);
      Probabilities latest =
          events.wantsProbabilities ? events.takeProbabilities(predictions.length) : null;
      if (reportsProbabilities) {
        probabilities.add(latest);
      }
      double[] labels = Arrays.copyOfRange(block.labels(), done, done + predictions.length);
      for (int i = 0; i < labels.length; i++) {
        score.add(labels[i], predictions[i]);
        if (probabilityScore != null) {
          probabilityScore.add(labels[i], latest.classes(), latest.rows()[i]);
        }
        rows++;
        afterRow.run();
      }
      labeller.reveal(labels);
      deliver();
      all.put(predictions);
      done += labels.length;
    }
    List<Alarm> alarms = List.copyOf(events.alarms);
    events.alarms.clear();
    long[] doubtful = events.doubtful.stream().mapToLong(row -> row).toArray();
    events.doubtful.clear();
    return new Step(first, all.array(),
        reportsProbabilities ? Probabilities.join(probabilities) : null, alarms,
        labeller.announce(), doubtful);
  }

  /** Passes requests to the labeller, and the answers that are ready to the pipeline. */
  public void deliver() {
    passRequests();
    Labels answer = labeller.nextAnswer();
    if (answer == null) {
      return;
    }
    for (; answer != null; answer = labeller.nextAnswer()) {
      pipeline.receive(answer, events);
      passRequests();
    }
    pipeline.afterLabels(events);
  }

  private void passRequests() {
    while (!events.requests.isEmpty()) {
      labeller.request(events.requests.remove());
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
      labeller.start(all.labels(), pipeline.reach());
    }
    return part.size();
  }

  public boolean trained() {
    return rows >= trainRows;
  }

  public Labeller labeller() {
    return labeller;
  }

  public Pipeline pipeline() {
    return pipeline;
  }

  public Scorer score() {
    return score;
  }

  public long refits() {
    return events.refits;
  }

  public long rows() {
    return rows;
  }

  public long rowsAfterTraining() {
    return Math.max(0, rows - trainRows);
  }

  /** The share of the rows after training whose label was requested. */
  public double requestedLabels() {
    return trained() ? (double) labeller.requested() / rowsAfterTraining() : Double.NaN;
  }
}
