package moadrift.plugin;

import com.github.javacliparser.AbstractOption;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import moadrift.core.InputException;

/**
 * A detector's parameter. Unless the user gave a value, it follows the detector's preset, which
 * MOA's own options cannot do. It also refuses NaN and shows small numbers in full.
 */
public final class ParamOption extends AbstractOption {
  private static final long serialVersionUID = 1L;

  private final String standard;
  private final List<String> choices;
  private final boolean whole;
  private final double low;
  private final double high;
  private String paper;
  private ParamOption preset;
  private String given;

  /** Detectors read their parameters at every test, so the number is kept. */
  private transient Parsed parsed;

  private record Parsed(String text, double number) {}

  private ParamOption(String name, char letter, String purpose, String standard,
      List<String> choices, boolean whole, double low, double high) {
    super(name, letter, purpose);
    this.standard = standard;
    this.choices = choices;
    this.whole = whole;
    this.low = low;
    this.high = high;
  }

  public static ParamOption whole(
      String name, char letter, int standard, int low, int high, String purpose) {
    return new ParamOption(name, letter, purpose, text(standard), List.of(), true, low, high);
  }

  public static ParamOption real(
      String name, char letter, double standard, double low, double high, String purpose) {
    return new ParamOption(name, letter, purpose, text(standard), List.of(), false, low, high);
  }

  /** The first choice is the default. */
  public static ParamOption choice(String name, char letter, List<String> choices, String purpose) {
    return new ParamOption(name, letter, purpose, choices.get(0), choices, false, 0, 0);
  }

  /** Gives the published value, which this parameter takes under {@code preset=paper}. */
  public ParamOption paper(ParamOption detectorPreset, Object value) {
    return underPreset(detectorPreset, value, "as published");
  }

  /** As {@link #paper}, for a value that no publication gives. */
  public ParamOption reconstructed(ParamOption detectorPreset, Object value) {
    return underPreset(detectorPreset, value, "our reconstruction");
  }

  private ParamOption underPreset(ParamOption detectorPreset, Object value, String origin) {
    preset = detectorPreset;
    paper = value instanceof Number number ? text(number.doubleValue()) : value.toString();
    purpose += " preset=paper has " + paper + " (" + origin + ").";
    return this;
  }

  /** Says whether the user gave a value. Only refusals may depend on that. */
  public boolean isGiven() {
    return given != null;
  }

  public int intValue() {
    return (int) value();
  }

  public double value() {
    String text = getValueAsCLIString();
    Parsed known = parsed;
    if (known == null || !text.equals(known.text())) {
      known = new Parsed(text, Double.parseDouble(text));
      parsed = known;
    }
    return known.number();
  }

  public boolean is(String choice) {
    return getValueAsCLIString().equals(choice);
  }

  public List<String> choices() {
    return choices;
  }

  @Override
  public String getDefaultCLIString() {
    return preset != null && preset.is("paper") ? paper : standard;
  }

  @Override
  public String getValueAsCLIString() {
    return given != null ? given : getDefaultCLIString();
  }

  @Override
  public void resetToDefault() {
    given = null;
  }

  @Override
  public void setValueViaCLIString(String typed) {
    given = choices.isEmpty() ? checkedNumber(typed.trim()) : checkedChoice(typed.trim());
  }

  private String checkedChoice(String typed) {
    String choice = typed.toLowerCase(Locale.ROOT);
    if (!choices.contains(choice)) {
      throw new InputException(
          "%s must be one of %s, got '%s'", name, String.join(", ", choices), typed);
    }
    return choice;
  }

  private String checkedNumber(String typed) {
    double number;
    try {
      number = Double.parseDouble(typed);
    } catch (NumberFormatException notANumber) {
      number = Double.NaN;
    }
    if (!(number >= low && number <= high) || whole && number % 1 != 0) {
      throw new InputException("%s must be a %s from %s to %s, got '%s'",
          name, whole ? "whole number" : "number", text(low), text(high), typed);
    }
    return text(number);
  }

  private static String text(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
