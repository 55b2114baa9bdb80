package moadrift.arff;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import moadrift.core.InputException;

/**
 * Hands UTF-8 text to Weka's tokenizer one whole line at a time, leaving out blank and comment
 * lines. It counts lines, bounds their length, and can tell whether the next has arrived.
 */
final class LineFeed extends Reader {
  private static final int MAX_LINE_CHARS = 1 << 24;

  private final Reader in;
  private final String name;
  private char[] buffer = new char[1 << 16];
  private int filled;
  private int lineStart;
  private int lineEnd;
  private int position;
  private long lineNumber;
  private boolean afterReturn;
  private boolean ended;

  LineFeed(InputStream bytes, String name) {
    this.in = new InputStreamReader(bytes, StandardCharsets.UTF_8);
    this.name = name;
  }

  long lineNumber() {
    return lineNumber;
  }

  /** The runs of commas and spaces after a brace in the current line. */
  int separators() {
    int count = 0;
    boolean listed = false;
    for (int i = lineStart + 1; i < lineEnd; i++) {
      listed |= buffer[i] == '{';
      count += listed && separates(buffer[i]) && !separates(buffer[i - 1]) ? 1 : 0;
    }
    return count;
  }

  private static boolean separates(char character) {
    return character == ',' || character <= ' ';
  }

  @Override
  public int read() throws IOException {
    return position < lineEnd || nextLine(true) ? buffer[position++] : -1;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int character = read();
    into[offset] = (char) character;
    return character < 0 ? -1 : 1;
  }

  /** Whether another line is at hand without waiting for input. */
  @Override
  public boolean ready() throws IOException {
    return position < lineEnd || nextLine(false);
  }

  private boolean nextLine(boolean wait) throws IOException {
    int end = lineEnd;
    while (true) {
      while (end < filled && buffer[end] != '\n' && buffer[end] != '\r') {
        end++;
      }
      if (end < filled) {
        if (takeLine(end++)) {
          return true;
        }
      } else if (ended || !wait && !in.ready()) {
        return false;
      } else {
        end -= lineEnd;
        refill();
      }
    }
  }

  /** Makes the text up to the line break at {@code end} current; false if it holds no data. */
  private boolean takeLine(int end) {
    boolean secondHalfOfCrLf = afterReturn && end == lineEnd && buffer[end] == '\n';
    lineNumber += secondHalfOfCrLf ? 0 : 1;
    afterReturn = buffer[end] == '\r';
    buffer[end] = '\n';
    lineStart = lineEnd;
    lineEnd = end + 1;
    while (lineStart < end && (buffer[lineStart] <= ' ' || buffer[lineStart] == '\uFEFF')) {
      lineStart++;
    }
    int first = lineStart;
    while (first < end && buffer[first] == ',') {
      first++;
    }
    boolean hasData = first < end && buffer[first] != '%';
    position = hasData ? lineStart : lineEnd;
    return hasData;
  }

  private void refill() throws IOException {
    filled -= lineEnd;
    System.arraycopy(buffer, lineEnd, buffer, 0, filled);
    lineStart = 0;
    lineEnd = 0;
    position = 0;
    if (filled >= MAX_LINE_CHARS) {
      throw new InputException("%s, line %d: expected a line of under %,d characters, found more",
          name, lineNumber + 1, MAX_LINE_CHARS);
    }
    if (filled == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * filled);
    }
    int count = in.read(buffer, filled, buffer.length - filled);
    ended = count < 0;
    if (!ended) {
      filled += count;
    } else if (filled > 0) {
      buffer[filled++] = '\n';
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
