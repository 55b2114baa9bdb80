package moadrift.arff;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import moadrift.core.InputException;

/**
 * Hands text to Weka's tokenizer one whole line at a time, leaving out blank and comment
 * lines. It counts lines, bounds their length, and can tell whether the next has arrived. A line
 * that is not UTF-8 is Latin-1, as Weka writes it on Windows.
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
    this.in = new InputStreamReader(bytes, StandardCharsets.ISO_8859_1);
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
    lineStart = decoded(lineEnd, end);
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

  /** Turns a line's bytes into characters in place. They keep its end; this gives their start. */
  private int decoded(int start, int end) {
    int bits = 0;
    for (int i = start; i < end; i++) {
      bits |= buffer[i];
    }
    if (bits < 0x80) {
      return start;
    }
    byte[] bytes = new String(buffer, start, end - start).getBytes(StandardCharsets.ISO_8859_1);
    try {
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      text.getChars(0, text.length(), buffer, end - text.length());
      return end - text.length();
    } catch (CharacterCodingException latin1) {
      return start;
    }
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
