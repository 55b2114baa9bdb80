package moadrift.pipeline.budget;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What can be switched off in the budget handling, to see what it contributes. */
public enum Part {
  NOTHING, ALARMS, FORGETTING, SAVING, DOUBT, NEIGHBOURS, SHORT_MEMORY, LONG_MEMORY;

  public static List<String> names() {
    return Arrays.stream(values())
        .map(part -> part.name().toLowerCase(Locale.ROOT).replace('_', '-')).toList();
  }

  public static Part named(String name) {
    return values()[names().indexOf(name)];
  }
}
