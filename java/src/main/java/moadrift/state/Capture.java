package moadrift.state;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import moadrift.core.Block;

/** One walk from objects to plain data, which remembers those that it has seen. */
final class Capture {
  private final Map<Object, Object> seen = new IdentityHashMap<>();
  private final List<Object> guests;

  /** A portable detector's nested arrays are saved whole, as NumPy holds them. */
  private final boolean portable;

  Capture(List<Object> guests, boolean portable) {
    this.guests = guests;
    this.portable = portable;
  }

  Object plain(Object value) {
    if (value == null || value instanceof Boolean || value instanceof String) {
      return value;
    }
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    }
    if (value instanceof Number number && value.getClass().getPackageName().equals("java.lang")) {
      return number.longValue();
    }
    if (value instanceof Enum<?> constant) {
      return constant.name().toLowerCase(Locale.ROOT);
    }
    if (seen.containsKey(value)) {
      return seen.get(value);
    }
    if (portable && NumberArrays.shape(value) != null) {
      return seen.computeIfAbsent(value, NumberArrays::portableNode);
    }
    Collection<?> items = items(value);
    if (items != null) {
      List<Object> list = new ArrayList<>();
      seen.put(value, list);
      list.addAll(each(items));
      return list;
    }
    Map<String, Object> node = new LinkedHashMap<>();
    seen.put(value, node);
    describe(value instanceof Block block ? block.compact() : value, node);
    return node;
  }

  /** Gives the items of what is saved as a list, and null for anything else. */
  private static Collection<?> items(Object value) {
    if (value instanceof Object[] array) {
      return Arrays.asList(array);
    }
    boolean listed = value instanceof List || value instanceof ArrayDeque || value instanceof Set;
    return listed && isPlainContainer(value) ? (Collection<?>) value : null;
  }

  private static boolean isPlainContainer(Object value) {
    return value.getClass().getPackageName().equals("java.util")
        && !(value instanceof SortedSet<?> set && set.comparator() != null)
        && !(value instanceof SortedMap<?, ?> map && map.comparator() != null);
  }

  private List<Object> each(Collection<?> values) {
    return new ArrayList<>(values.stream().map(this::plain).toList());
  }

  private void describe(Object value, Map<String, Object> node) {
    Class<?> kind = value.getClass();
    if (kind.isArray()) {
      node.putAll(NumberArrays.node(value));
    } else if (value instanceof Map<?, ?> map && isPlainContainer(map)) {
      node.put(State.TAG, "map");
      node.put("keys", each(map.keySet()));
      node.put("values", each(map.values()));
      node.put("sorted", map instanceof SortedMap);
    } else if (Proxy.isProxyClass(kind)) {
      node.put(State.TAG, "guest");
      node.put("index", (long) guests.size());
      guests.add(value);
    } else if (Declarations.tag(kind) != null) {
      declared(value, node);
    } else {
      serialised(value, node);
    }
  }

  private void declared(Object value, Map<String, Object> node) {
    node.put(State.TAG, Declarations.tag(value.getClass()));
    if (value instanceof State.Parameterised detector) {
      node.put("params", detector.savedParameters());
    }
    for (Map.Entry<String, Field> field : Declarations.fields(value.getClass()).entrySet()) {
      try {
        node.put(field.getKey(), plain(field.getValue().get(value)));
      } catch (IllegalAccessException failure) {
        throw new IllegalStateException(failure);
      }
    }
  }

  private void serialised(Object value, Map<String, Object> node) {
    List<Object> held = new ArrayList<>();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
      {
        enableReplaceObject(true);
      }

      @Override
      protected Object replaceObject(Object inner) {
        if (Declarations.tag(inner.getClass()) == null) {
          return inner;
        }
        held.add(inner);
        return new State.Held(held.size() - 1);
      }
    }) {
      out.writeObject(value);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    node.put(State.TAG, "serialised");
    node.put("class", value.getClass().getName());
    node.put("bytes", bytes.toByteArray());
    node.put("holds", each(held));
  }
}
