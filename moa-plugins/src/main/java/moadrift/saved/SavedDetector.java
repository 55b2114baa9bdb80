package moadrift.saved;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import moa.classifiers.core.driftdetection.RowChangeDetector;
import moadrift.core.InputException;
import moadrift.core.Saved;
import moadrift.state.SavedFile;
import moadrift.state.State;

/**
 * One of our detectors with its file, for a program that has no Python.
 *
 * <pre>{@code
 * SavedDetector saved = SavedDetector.load(Path.of("watch.saved"));
 * saved.detector().input(row);
 * saved.save(Path.of("watch.saved"));
 * }</pre>
 */
public final class SavedDetector {
  private final RowChangeDetector detector;
  private final Map<String, String> header = new LinkedHashMap<>();
  /** What only Python uses, such as the columns' names, is written back as it came. */
  private final Map<String, Object> pythons = new LinkedHashMap<>();

  public SavedDetector(RowChangeDetector detector) {
    this.detector = detector;
  }

  /** Reads a file that Java's twin wrote, or Python's if the two keep the same state. */
  @SuppressWarnings("unchecked")
  public static SavedDetector load(Path path) throws IOException {
    SavedFile file = SavedFile.read(path);
    Map<String, Object> node = (Map<String, Object>) file.plain();
    String tag = (String) node.get(State.TAG);
    boolean holdsPython = node.get("python_guests") instanceof List<?> guests && !guests.isEmpty();
    if (List.of("pickle", "serialised").contains(tag) || node.containsKey("$class")) {
      throw new InputException("%s: expected one of moadrift's own detectors", path);
    }
    if (holdsPython || !file.header().get("lang").equals("java") && !State.isPortable(tag)) {
      throw new InputException("%s: this %s holds state that only Python can use", path, tag);
    }
    Map<String, Object> pythons = new LinkedHashMap<>(node);
    pythons.keySet().removeIf(key -> !key.startsWith("python_") && !key.startsWith("_"));
    node.keySet().removeAll(pythons.keySet());
    SavedDetector saved = new SavedDetector((RowChangeDetector) State.restore(node, List.of()));
    saved.header.putAll(file.header());
    // Python's latest alarm would be stale after the next row.
    pythons.remove("python_alarm");
    saved.pythons.putAll(pythons);
    return saved;
  }

  public RowChangeDetector detector() {
    return detector;
  }

  /** Gives the file's columns and their categories as JSON, or null. Rows must be coded by it. */
  public String schema() {
    return header.get("schema");
  }

  /** Writes the detector's state, for this class or for Python's {@code load_detector}. */
  @SuppressWarnings("unchecked")
  public void save(Path path) throws IOException {
    List<Object> guests = new ArrayList<>();
    Map<String, Object> node = (Map<String, Object>) State.capture(detector, guests);
    if (!guests.isEmpty() || !node.containsKey("params")) {
      throw new InputException("expected one of moadrift's own Java detectors");
    }
    node.putAll(pythons);
    String version = Saved.class.getPackage().getImplementationVersion();
    header.put("version", Objects.requireNonNullElse(version, "unknown"));
    header.putIfAbsent("spec", spec(node));
    header.put("lang", "java");
    new SavedFile(header, node).write(path);
  }

  private static String spec(Map<String, Object> node) {
    return ((Map<?, ?>) node.get("params")).entrySet().stream().map(Object::toString)
        .collect(Collectors.joining(",", node.get(State.TAG) + ":", ""));
  }
}
