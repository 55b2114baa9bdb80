package moadrift.arff;

import java.io.File;
import moadrift.core.InputException;

/** A stream that mixes files, such as ConceptDriftStream, asked one for a row past its last. */
public final class EndOfFile extends InputException {
  private static final long serialVersionUID = 1L;

  EndOfFile(File file, long rows) {
    super("%s: expected another row, found the end of the file after %,d", file, rows);
  }
}
