package moadrift.pipeline;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import java.util.TreeSet;
import moadrift.core.Block;
import org.junit.jupiter.api.Test;

class ExamplesTest {
  private static final int CAPACITY = 7;

  /** A row's feature and label are its number. */
  private static Block row(int number) {
    return Block.of(new double[] {number}, 1).withLabels(new double[] {number}).at(number);
  }

  @Test
  void keepsTheLatestRowsInOrderHoweverTheyCome() {
    Random random = new Random(0);
    Examples examples = new Examples(CAPACITY, row(0));
    TreeSet<Integer> expected = new TreeSet<>();
    expected.add(0);
    for (int step = 0; step < 500; step++) {
      int number = step + random.nextInt(15);
      examples.add(row(number), number);
      expected.add(number);
      if (expected.size() > CAPACITY) {
        expected.pollFirst();
      }
      double[] numbers = expected.stream().mapToDouble(x -> x).toArray();
      assertArrayEquals(numbers, examples.latest(CAPACITY).values());
      assertArrayEquals(numbers, examples.latest(CAPACITY).labels());
    }
    assertEquals(1, examples.countFrom(expected.last()));
    examples.forgetBefore(Long.MAX_VALUE);
    assertArrayEquals(new double[] {expected.last()}, examples.latest(CAPACITY).labels());
  }
}
