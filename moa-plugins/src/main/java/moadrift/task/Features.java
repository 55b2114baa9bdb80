package moadrift.task;

import com.yahoo.labs.samoa.instances.Attribute;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import moadrift.core.Block;

/**
 * Tells a MOA stream's features from its clocks and identifiers, which would always drift.
 *
 * <p>MOA runs without Python, so this repeats the rule for numbers in {@code schema/roles.py}.
 * A test holds the two to the same choice.
 */
final class Features {
  private static final int ENOUGH_ROWS = 10;
  private static final int FEW_VALUES = 20;
  private static final Pattern IDENTIFIER_NAME =
      Pattern.compile("(?i:(.*[_ .-])?(id|uuid|guid)|index|idx|row_?id)|.*[a-z](Id|ID)");
  private static final Pattern CLOCK_NAME = Pattern.compile(
      "(?i:t|(unix_?)?time([_ ].*)?|(.*[_ .-])?(at|ts|date|time_?stamp|date_?time|epoch)"
          + "|(elapsed|uptime).*)|.*[a-z](At|Date|Timestamp)");

  private Features() {}

  /** The positions of the features among a stream's first rows. */
  static int[] among(List<Attribute> attributes, Block first) {
    return IntStream.range(0, first.width()).filter(i -> attributes.get(i).isNominal()
        || isFeature(attributes.get(i).name(), first.column(i))).toArray();
  }

  private static boolean isFeature(String name, double[] column) {
    double[] values = Arrays.stream(column).filter(Double::isFinite).toArray();
    if (values.length < ENOUGH_ROWS) {
      return true;
    }
    long rises = IntStream.range(1, values.length).filter(i -> values[i] > values[i - 1]).count();
    long falls = IntStream.range(1, values.length).filter(i -> values[i] < values[i - 1]).count();
    boolean mostlyRises = rises > 0 && 10 * falls <= rises;
    boolean whole = Arrays.stream(values).allMatch(x -> x % 1 == 0);
    if (whole && IDENTIFIER_NAME.matcher(name).matches()) {
      long distinct = Arrays.stream(values).distinct().count();
      return !(distinct > FEW_VALUES && mostlyRises || 2 * distinct > values.length);
    }
    boolean named = CLOCK_NAME.matcher(name).matches();
    boolean isClock = Arrays.stream(values).allMatch(Features::countsSince1970)
        ? mostlyRises || named || name.matches("(?i).*time") : mostlyRises && named;
    return !(isClock || whole && rises == values.length - 1);
  }

  /** Whether it is a time from 1990 to 2100, in seconds or in thousandths down to nanoseconds. */
  private static boolean countsSince1970(double value) {
    return DoubleStream.of(1, 1e3, 1e6, 1e9).anyMatch(x -> value / x > 6.3e8 && value / x < 4.1e9);
  }
}
