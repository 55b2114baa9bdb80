package moadrift.arff;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StreamTokenizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipException;
import moadrift.core.InputException;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ArffLoader;

/** Weka's incremental ARFF reader, with the checks that it lacks and errors that name the place. */
public final class ArffRows implements Closeable {
  private static final int MAX_COLUMNS = 100_000;
  private static final int MAX_NOMINAL_VALUES = 1_000_000;

  private final String name;
  private final LineFeed feed;
  private final CheckedReader reader;
  private long nominalValues;
  private boolean inHeader = true;
  private boolean sparse;
  private int column;

  public ArffRows(InputStream bytes, String name) {
    this.name = name;
    feed = new LineFeed(bytes, name);
    reader = explained(CheckedReader::new);
    inHeader = false;
    for (Attribute attribute : Collections.list(header().enumerateAttributes())) {
      if (attribute.isRelationValued()) {
        throw new InputException("%s, column '%s': expected a numeric, nominal, string or date"
            + " attribute, found a relational one", name, attribute.name());
      }
    }
  }

  public Instances header() {
    return reader.getStructure();
  }

  /** The next row, or null at the end. Its strings last only until the following call. */
  public Instance next() {
    column = 0;
    sparse = false;
    return explained(() -> reader.readInstance(header()));
  }

  /** Whether {@link #next} has a row without waiting for input. */
  public boolean ready() {
    return explained(feed::ready);
  }

  /** The line of the latest row, counted from 1. */
  public long line() {
    return feed.lineNumber();
  }

  @Override
  public void close() throws IOException {
    feed.close();
  }

  private interface Reading<T> {
    T read() throws IOException;
  }

  private <T> T explained(Reading<T> reading) {
    try {
      return reading.read();
    } catch (InputException complete) {
      throw complete;
    } catch (EOFException | ZipException broken) {
      throw new InputException("%s, after line %d: expected more gzip data, found the file cut off"
          + " or damaged", name, line());
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      throw fault("", inHeader ? "a valid header" : "a valid row", unreadable.getMessage());
    }
  }

  private InputException fault(String place, String expected, String found) {
    return new InputException(
        "%s, line %d%s: expected %s, found %s", name, line(), place, expected, found);
  }

  private InputException columnFault(String expected, String found) {
    return fault(", column '" + header().attribute(column).name() + "'", expected, found);
  }

  private static String shortened(String text) {
    return text.length() > 80 ? text.substring(0, 80) + "..." : text;
  }

  private static String expectedIn(Attribute attribute) {
    if (attribute.isNominal()) {
      return "one of {" + shortened(IntStream.range(0, attribute.numValues()).limit(50)
          .mapToObj(attribute::value).collect(Collectors.joining(", "))) + "}";
    }
    if (attribute.isDate()) {
      return "a date as " + attribute.getDateFormat();
    }
    return attribute.isString() ? "text" : "a number";
  }

  /** Follows Weka through a row, to know which column it is in. */
  private final class CheckedReader extends ArffLoader.ArffReader {
    CheckedReader() throws IOException {
      super(feed, 0, false);
    }

    @Override
    protected ArrayList<Attribute> parseAttribute(ArrayList<Attribute> attributes)
        throws IOException {
      // Counted before Weka builds them, which for a huge list would exhaust memory.
      nominalValues += feed.separators();
      if (attributes.size() >= MAX_COLUMNS || nominalValues > MAX_NOMINAL_VALUES) {
        throw fault("", String.format(Locale.ROOT, "at most %,d columns and %,d nominal values",
            MAX_COLUMNS, MAX_NOMINAL_VALUES), "more");
      }
      return super.parseAttribute(attributes);
    }

    @Override
    protected void getIndex() throws IOException {
      sparse = true;
      super.getIndex();
    }

    @Override
    protected void getNextToken() throws IOException {
      if (!inHeader) {
        column = sparse ? Integer.parseInt(m_Tokenizer.sval) : column + 1;
      }
      super.getNextToken();
      checkNumber();
    }

    @Override
    protected void getFirstToken() throws IOException {
      super.getFirstToken();
      checkNumber();
    }

    /** Java would read 98.6F, 3d and 0x1p3 as numbers. */
    private void checkNumber() {
      String text = m_Tokenizer.sval;
      if (inHeader || text == null || text.isEmpty() || column >= m_Data.numAttributes()
          || m_Data.attribute(column).type() != Attribute.NUMERIC) {
        return;
      }
      if ("fFdD".indexOf(text.charAt(text.length() - 1)) >= 0 || text.indexOf('x') > 0) {
        throw columnFault("a number", token());
      }
    }

    /** Weka would skip a value too many here, and read any after it as the next row. */
    @Override
    protected double getInstanceWeight() throws IOException {
      int token = m_Tokenizer.nextToken();
      if (token == StreamTokenizer.TT_EOL || token == StreamTokenizer.TT_EOF) {
        return Double.NaN;
      }
      if (token != '{') {
        throw fault(", after column '" + m_Data.attribute(column).name() + "'",
            m_Data.numAttributes() + " values", "one more: " + token());
      }
      m_Tokenizer.nextToken();
      String weight = String.valueOf(m_Tokenizer.sval);
      if (!weight.matches("[0-9.][0-9.eE+-]*") || m_Tokenizer.nextToken() != '}') {
        throw fault("", "a row weight", token());
      }
      return Double.parseDouble(weight);
    }

    @Override
    protected void errorMessage(String problem) {
      boolean ended = m_Tokenizer.ttype == StreamTokenizer.TT_EOL;
      if (inHeader && line() == 0) {
        throw new InputException("%s: expected an ARFF header, found an empty file", name);
      }
      if (inHeader) {
        throw fault("", "a valid ARFF header (" + problem + ")", token());
      }
      if (sparse && (ended || problem.startsWith("ind"))) {
        throw fault("", "rising column indices from 0 to " + (m_Data.numAttributes() - 1)
            + ", each with a value, and a closing }", token());
      }
      if (ended) {
        throw columnFault(m_Data.numAttributes() + " values", "only " + column);
      }
      if (problem.startsWith("end of line")) {
        throw fault("", "the end of the line after the row's weight", token());
      }
      throw columnFault(expectedIn(m_Data.attribute(column)), token());
    }

    private String token() {
      return switch (m_Tokenizer.ttype) {
        case StreamTokenizer.TT_EOL -> "the end of the line";
        case StreamTokenizer.TT_EOF -> "the end of the file";
        case '{', '}', '?' -> "'" + (char) m_Tokenizer.ttype + "'";
        default -> "'" + shortened(m_Tokenizer.sval) + "'";
      };
    }
  }
}
