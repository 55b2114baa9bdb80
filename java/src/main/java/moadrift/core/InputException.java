package moadrift.core;

import java.util.Locale;

/** A fault in what the user gave us. Its message is complete and needs no stack trace. */
public class InputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  public InputException(String format, Object... arguments) {
    super(String.format(Locale.ROOT, format, arguments));
  }
}
