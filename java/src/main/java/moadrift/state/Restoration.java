package moadrift.state;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** One walk from plain data to objects. The type of a field says what its data becomes. */
final class Restoration {
  private final Map<Object, Object> made = new IdentityHashMap<>();
  private final Map<Class<?>, Constructor<?>> blanks = new HashMap<>();
  private final List<Object> guests;

  Restoration(List<Object> guests) {
    this.guests = guests;
  }

  Object value(Object plain, Type type) {
    Class<?> kind = erased(type);
    if (plain instanceof Number number) {
      return NumberArrays.as(kind, number);
    }
    if (plain instanceof String name && kind.isEnum()) {
      return Arrays.stream(kind.getEnumConstants())
          .filter(constant -> ((Enum<?>) constant).name().equalsIgnoreCase(name))
          .findAny().orElseThrow();
    }
    if (!(plain instanceof List || plain instanceof Map)) {
      return plain;
    }
    if (!made.containsKey(plain)) {
      try {
        made.put(plain, plain instanceof List<?> items ? sequence(items, type)
            : object((Map<?, ?>) plain, type));
      } catch (ReflectiveOperationException | IOException failure) {
        throw new IllegalArgumentException("cannot restore a saved object", failure);
      }
    }
    return made.get(plain);
  }

  private Object sequence(List<?> items, Type type) {
    Class<?> kind = erased(type);
    if (kind.isArray()) {
      Object array = Array.newInstance(kind.getComponentType(), items.size());
      made.put(items, array);
      Type element = type instanceof GenericArrayType generic
          ? generic.getGenericComponentType() : kind.getComponentType();
      for (int i = 0; i < items.size(); i++) {
        Array.set(array, i, value(items.get(i), element));
      }
      return array;
    }
    Collection<Object> collection = empty(kind, erased(argument(type, 0)));
    made.put(items, collection);
    items.forEach(item -> collection.add(value(item, argument(type, 0))));
    return collection;
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private static Collection<Object> empty(Class<?> kind, Class element) {
    if (SortedSet.class.isAssignableFrom(kind)) {
      return new TreeSet<>();
    }
    if (Set.class.isAssignableFrom(kind)) {
      return element.isEnum() ? EnumSet.noneOf(element) : new LinkedHashSet<>();
    }
    return Queue.class.isAssignableFrom(kind) ? new ArrayDeque<>() : new ArrayList<>();
  }

  private Object object(Map<?, ?> node, Type type)
      throws ReflectiveOperationException, IOException {
    return switch ((String) node.get(State.TAG)) {
      case "array" -> NumberArrays.array(node, erased(type));
      case "tuple", "set", "deque" -> sequence((List<?>) node.get("items"), type);
      case "map" -> map(node, type);
      case "guest" -> guests.get(((Long) node.get("index")).intValue());
      case "serialised" -> deserialised(node);
      case "pickle" -> throw new IllegalArgumentException("it holds an object of Python's");
      default -> declared(node);
    };
  }

  private Object map(Map<?, ?> node, Type type) {
    boolean sorted = Boolean.TRUE.equals(node.get("sorted"))
        || SortedMap.class.isAssignableFrom(erased(type));
    Map<Object, Object> map = sorted ? new TreeMap<>() : new LinkedHashMap<>();
    List<?> keys = (List<?>) node.get("keys");
    List<?> values = (List<?>) node.get("values");
    for (int i = 0; i < keys.size(); i++) {
      map.put(value(keys.get(i), argument(type, 0)), value(values.get(i), argument(type, 1)));
    }
    return map;
  }

  private Object deserialised(Map<?, ?> node) throws IOException, ClassNotFoundException {
    List<?> held = (List<?>) node.get("holds");
    ByteArrayInputStream bytes = new ByteArrayInputStream((byte[]) node.get("bytes"));
    try (ObjectInputStream in = new ObjectInputStream(bytes) {
      {
        enableResolveObject(true);
      }

      @Override
      protected Object resolveObject(Object inner) {
        return inner instanceof State.Held place
            ? value(held.get(place.index()), Object.class) : inner;
      }
    }) {
      return in.readObject();
    }
  }

  @SuppressWarnings("unchecked")
  private Object declared(Map<?, ?> node) throws ReflectiveOperationException {
    Class<?> kind = Declarations.classOf((String) node.get(State.TAG));
    Map<String, Field> fields = Declarations.fields(kind);
    boolean isDetector = State.Parameterised.class.isAssignableFrom(kind);
    List<?> unknown = node.keySet().stream().filter(key -> !fields.containsKey(key)
        && !key.equals(State.TAG) && !(isDetector && key.equals("params"))).toList();
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException(
          "'" + node.get(State.TAG) + "' has " + fields.keySet() + ", and not " + unknown);
    }
    if (kind.isRecord()) {
      return constructed(kind, node);
    }
    Object object = isDetector ? kind.getConstructor().newInstance() : blank(kind);
    made.put(node, object);
    if (object instanceof State.Parameterised detector) {
      detector.restoreParameters((Map<String, ?>) node.get("params"));
    }
    for (Map.Entry<String, Field> field : fields.entrySet()) {
      if (node.containsKey(field.getKey())) {
        Type type = field.getValue().getGenericType();
        field.getValue().set(object, value(node.get(field.getKey()), type));
      }
    }
    return object;
  }

  /** A component that was not saved is null, zero or false. */
  private Object constructed(Class<?> kind, Map<?, ?> node) throws ReflectiveOperationException {
    Map<String, Object> values = new HashMap<>();
    Declarations.fields(kind).forEach((name, field) -> values.put(field.getName(),
        node.containsKey(name) ? value(node.get(name), field.getGenericType())
            : Array.get(Array.newInstance(field.getType(), 1), 0)));
    List<RecordComponent> components = List.of(kind.getRecordComponents());
    Constructor<?> canonical = kind.getDeclaredConstructor(
        components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
    canonical.setAccessible(true);
    return canonical.newInstance(components.stream().map(x -> values.get(x.getName())).toArray());
  }

  /** Makes an object as serialisation does, by the factory that the JDK keeps for such use. */
  private Object blank(Class<?> kind) throws ReflectiveOperationException {
    if (!blanks.containsKey(kind)) {
      Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
      blanks.put(kind, (Constructor<?>) factory
          .getMethod("newConstructorForSerialization", Class.class)
          .invoke(factory.getMethod("getReflectionFactory").invoke(null), kind));
    }
    return blanks.get(kind).newInstance();
  }

  private static Type argument(Type type, int index) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index] : Object.class;
  }

  private static Class<?> erased(Type type) {
    if (type instanceof ParameterizedType generic) {
      return (Class<?>) generic.getRawType();
    }
    if (type instanceof GenericArrayType array) {
      return erased(array.getGenericComponentType()).arrayType();
    }
    if (type instanceof WildcardType wildcard) {
      return erased(wildcard.getUpperBounds()[0]);
    }
    return type instanceof Class<?> kind ? kind : Object.class;
  }
}
