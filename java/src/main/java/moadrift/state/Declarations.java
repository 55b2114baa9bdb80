package moadrift.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import moadrift.core.Saved;

/** Knows which classes are saved under which tags, and their fields under which names. */
final class Declarations {
  private static final String PLUGINS = "moa.classifiers.core.driftdetection.";
  private static final Map<Class<?>, Map<String, Field>> FIELDS = new ConcurrentHashMap<>();
  private static Map<String, Class<?>> classes;

  private Declarations() {}

  /** Gives a detector's name, the package and name of our other classes, and else null. */
  static String tag(Class<?> kind) {
    if (!isOurs(kind) || kind.isEnum() || kind.isInterface() || kind.isSynthetic()
        || kind.isAnonymousClass() || kind == State.Held.class) {
      return null;
    }
    Saved declared = kind.getAnnotation(Saved.class);
    if (declared != null) {
      return declared.value();
    }
    if (State.Parameterised.class.isAssignableFrom(kind)) {
      return kind.getSimpleName().toLowerCase(Locale.ROOT);
    }
    Class<?> base = kind;
    while (inOurPackages(base.getName())) {
      base = base.getSuperclass();
    }
    // Only serialisation can reach the fields of another library's class.
    return base != Object.class && base != Record.class ? null : kind.getName()
        .replaceAll(".*\\.(\\w+\\.)", "$1").replaceAll("\\$|(?<=[a-z0-9])(?=[A-Z])", "-")
        .toLowerCase(Locale.ROOT);
  }

  /** Finds the class with a tag. One that has moved to another package is found by its name. */
  static synchronized Class<?> classOf(String tag) {
    if (classes == null) {
      classes = scan();
    }
    String name = tag.substring(tag.indexOf('.') + 1);
    return classes.computeIfAbsent(tag, unused -> {
      List<String> moved = classes.keySet().stream().filter(x -> x.endsWith("." + name)).toList();
      if (moved.stream().map(classes::get).distinct().count() != 1) {
        throw new IllegalArgumentException("no one Java class is saved as '" + tag + "'");
      }
      return classes.get(moved.get(0));
    });
  }

  /** Gives the saved fields of a class and its parents, MOA's own aside. */
  static Map<String, Field> fields(Class<?> kind) {
    return FIELDS.computeIfAbsent(kind, unused -> {
      Map<String, Field> fields = new LinkedHashMap<>();
      for (Class<?> each = kind; inOurPackages(each.getName()); each = each.getSuperclass()) {
        for (Field field : each.getDeclaredFields()) {
          if (isSaved(field) && fields.put(name(field), field) != null) {
            throw new IllegalStateException(kind + " saves two fields as " + name(field));
          }
          field.setAccessible(true);
        }
      }
      return fields;
    });
  }

  private static boolean isSaved(Field field) {
    int modifiers = field.getModifiers();
    boolean isParameter = State.Parameterised.class.isAssignableFrom(field.getDeclaringClass())
        && field.getType().getSimpleName().endsWith("Option");
    return field.isAnnotationPresent(Saved.class)
        || !(Modifier.isStatic(modifiers) || Modifier.isTransient(modifiers) || isParameter);
  }

  private static String name(Field field) {
    Saved declared = field.getAnnotation(Saved.class);
    return declared != null ? declared.value() : field.getName().replaceAll("this\\$\\d", "outer")
        .replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
  }

  private static boolean inOurPackages(String name) {
    return name.startsWith("moadrift.") || name.startsWith(PLUGINS);
  }

  /** Users put their detectors in MOA's package too, but in jars of their own. */
  private static boolean isOurs(Class<?> kind) {
    return kind.getName().startsWith("moadrift.") || inOurPackages(kind.getName())
        && home(kind).equals(home(named(PLUGINS + "RowChangeDetector")));
  }

  private static Path home(Class<?> kind) {
    return Path.of(URI.create(kind.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  static Class<?> named(String name) {
    try {
      return Class.forName(name, false, Declarations.class.getClassLoader());
    } catch (ClassNotFoundException missing) {
      throw new IllegalArgumentException("the class " + name + " is not on the class path");
    }
  }

  /** Nothing is registered by hand: the tags are read from the classes of our own jar. */
  private static Map<String, Class<?>> scan() {
    Map<String, Class<?>> found = new HashMap<>();
    Path home = home(Declarations.class);
    try (FileSystem jar = Files.isDirectory(home) ? null : FileSystems.newFileSystem(home)) {
      Path root = jar == null ? home : jar.getPath("/");
      try (Stream<Path> files = Files.walk(root)) {
        files.map(file -> root.relativize(file).toString().replaceAll("[/\\\\]", "."))
            .filter(name -> name.endsWith(".class") && inOurPackages(name))
            .map(name -> named(name.substring(0, name.lastIndexOf('.'))))
            .filter(kind -> tag(kind) != null)
            .forEach(kind -> found.merge(tag(kind), kind, (first, second) -> {
              throw new IllegalStateException(first + " and " + second + " have the same tag");
            }));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return found;
  }
}
