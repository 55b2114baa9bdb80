package moadrift.loop;

import java.io.Serializable;

/** Answers a pipeline's requests. Time is the number of rows that have been predicted. */
public interface Labeller extends Serializable {
  /** Whether an answer can come after further rows. */
  boolean late();

  /** The training labels were handed over at the start, so they are never counted. */
  void start(double[] trainingLabels, int reach);

  /**
   * Is told that so many rows are being pushed.
   *
   * @return the earliest row whose label may yet be offered without a request
   */
  default long expect(int rows) {
    return Long.MAX_VALUE;
  }

  /** Is told of rows that have just been predicted, with whatever labels came with them. */
  void reveal(double[] labels);

  void request(long[] rows);

  /** The rows that were first requested since the previous call. */
  long[] announce();

  /** The rows that may be predicted before it next has an answer. */
  int rowsToNextAnswer();

  /** An answer that is ready now, or null. */
  Labels nextAnswer();

  /** The number of distinct rows that it was asked for. */
  long requested();
}
