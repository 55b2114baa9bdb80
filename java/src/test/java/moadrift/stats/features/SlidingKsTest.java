package moadrift.stats.features;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import moadrift.core.Block;
import moadrift.core.Features;
import org.junit.jupiter.api.Test;

class SlidingKsTest {
  private static int plainGap(double[] reference, double[] latest) {
    int gap = 0;
    for (double[] sample : List.of(reference, latest)) {
      for (double cut : sample) {
        long below = Arrays.stream(reference).filter(value -> value <= cut).count()
            - Arrays.stream(latest).filter(value -> value <= cut).count();
        gap = Math.max(gap, (int) Math.abs(below));
      }
    }
    return gap;
  }

  @Test
  void sleepingNeverMissesTheFirstRowAtTheLimit() {
    Random random = new Random(0);
    for (int trial = 0; trial < 300; trial++) {
      int window = 2 + random.nextInt(30);
      int limit = 1 + random.nextInt(window);
      double[] values = random.ints(200, 0, 2 + random.nextInt(50)).asDoubleStream().toArray();
      int expected = IntStream.range(window, values.length)
          .filter(row -> limit <= plainGap(Arrays.copyOf(values, window),
              Arrays.copyOfRange(values, row + 1 - window, row + 1)))
          .findFirst().orElse(-1);
      Block rows = Block.of(values, 1);
      SlidingKs test = new SlidingKs(window, new Features(0, 1));
      test.slide(rows.head(window));
      test.takeReference(rows.head(window));
      test.watch(new double[] {(limit - 0.5) / window});
      assertEquals(Math.max(-1, expected - window), test.slide(rows.skip(window)));
    }
  }
}
