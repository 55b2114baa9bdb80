package moa.classifiers.core.driftdetection;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import moadrift.core.InputException;
import org.junit.jupiter.api.Test;

class RowChangeDetectorTest {
  private static List<Integer> alarms(ChangeDetector detector, int from, int to) {
    List<Integer> rows = new ArrayList<>();
    for (int row = from; row < to; row++) {
      detector.input(row % 7 + (row < 400 ? 0 : 10));
      if (detector.getChange()) {
        rows.add(row);
      }
    }
    return rows;
  }

  @Test
  void aCopyAndAReplayGiveTheSameAlarms() {
    IKS detector = new IKS();
    detector.prepareForUse();
    assertEquals(List.of(), alarms(detector, 0, 410));
    ChangeDetector copy = detector.copy();
    List<Integer> expected = alarms(detector, 410, 900);
    assertFalse(expected.isEmpty());
    assertEquals(expected, alarms(copy, 410, 900));
    detector.resetLearning();
    assertEquals(expected, alarms(detector, 0, 900));
  }

  @Test
  void aRowOfAnotherWidthIsRefused() {
    IKS detector = new IKS();
    detector.input(new double[2]);
    assertThrows(InputException.class, () -> detector.input(1.0));
  }
}
