package moadrift.loop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.core.Detector;
import org.junit.jupiter.api.Test;

class LoopTest {
  private static final int TRAIN = 4;

  /** Predicts one row a step, and asks for the label of the row that lies {@code ahead} of it. */
  private static final class Asker implements Pipeline {
    private static final long serialVersionUID = 1L;
    private final int ahead;
    private final List<Double> received = new ArrayList<>();
    private long row = TRAIN;

    Asker(int ahead) {
      this.ahead = ahead;
    }

    @Override
    public void train(Block training) {}

    @Override
    public double[] advance(Block rows, EventSink events) {
      assertNull(rows.labels());
      events.request(new long[] {row + ahead, row + ahead});
      row++;
      return peek(rows.head(1));
    }

    @Override
    public void receive(Labels labels, EventSink events) {
      received.add(labels.values()[0]);
    }

    @Override
    public double[] peek(Block rows) {
      return new double[rows.size()];
    }

    @Override
    public int reach() {
      return TRAIN;
    }

    @Override
    public Detector detector() {
      return null;
    }

    @Override
    public Stopwatch stopwatch() {
      return new Stopwatch();
    }

    @Override
    public void release() {}
  }

  /** Each row's label is its number. */
  private static Loop run(Pipeline pipeline, int rows) {
    Loop loop = new Loop(pipeline, TRAIN);
    double[] labels = IntStream.range(0, rows).asDoubleStream().toArray();
    loop.push(Block.of(new double[rows], 1).withLabels(labels));
    return loop;
  }

  @Test
  void refusesTheLabelOfARowThatIsNotPredictedYet() {
    Exception refusal = assertThrows(IllegalStateException.class, () -> run(new Asker(1), 10));
    assertTrue(refusal.getMessage().contains("before the row was predicted"));
  }

  @Test
  void refusesARequestBeyondThePipelinesReach() {
    assertThrows(IllegalStateException.class, () -> run(new Asker(-10), 30));
  }

  @Test
  void countsEachRowOnceAndNoTrainingRow() {
    Asker asker = new Asker(-2);
    assertEquals(18.0 / 20, run(asker, 24).requestedLabels());
    assertEquals(IntStream.range(2, 22).asDoubleStream().boxed().toList(), asker.received);
  }
}
