package moadrift.plugin;

import com.github.javacliparser.StringOption;
import java.util.List;

/** A Python detector's spec. MOA's window offers a list of them, and takes any other text. */
public final class SpecOption extends StringOption {
  private static final long serialVersionUID = 1L;

  private static volatile List<String> offered = List.of();

  public SpecOption(String name, char letter, String purpose, String standard) {
    super(name, letter, purpose, standard);
  }

  /** Python calls this before it opens the window. */
  public static void offer(String... names) {
    offered = List.of(names);
  }

  public static List<String> offered() {
    return offered;
  }
}
