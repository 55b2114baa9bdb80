package moadrift.loop;

import java.util.Arrays;
import java.util.List;
import moadrift.core.Alarm;
import moadrift.core.Probabilities;

/**
 * What came of one push. Rows count from the stream's first.
 *
 * @param first the first row that was predicted; training rows are not
 * @param probabilities null unless the loop was asked for them
 * @param requests the rows whose labels were first requested since the previous step
 * @param doubtful those of them that were chosen for being doubtful
 */
public record Step(
    long first, double[] predictions, Probabilities probabilities, List<Alarm> alarms,
    long[] requests, long[] doubtful) {

  /** Joins consecutive steps. */
  public static Step join(List<Step> steps) {
    Step head = steps.get(0);
    return new Step(head.first,
        steps.stream().flatMapToDouble(step -> Arrays.stream(step.predictions)).toArray(),
        head.probabilities == null
            ? null : Probabilities.join(steps.stream().map(Step::probabilities).toList()),
        steps.stream().flatMap(step -> step.alarms.stream()).toList(),
        steps.stream().flatMapToLong(step -> Arrays.stream(step.requests)).toArray(),
        steps.stream().flatMapToLong(step -> Arrays.stream(step.doubtful)).toArray());
  }
}
