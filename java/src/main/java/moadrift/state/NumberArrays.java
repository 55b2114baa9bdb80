package moadrift.state;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Arrays of numbers as plain data: NumPy's name of the type, a shape and little-endian bytes. */
final class NumberArrays {
  private static final Map<Class<?>, String> TYPES = Map.of(double.class, "float64",
      float.class, "float32", long.class, "int64", int.class, "int32", short.class, "int16",
      char.class, "uint16", byte.class, "int8", boolean.class, "bool");

  private NumberArrays() {}

  static Map<String, Object> node(Object array) {
    String type = TYPES.get(array.getClass().getComponentType());
    int length = Array.getLength(array);
    ByteBuffer out = ByteBuffer.allocate(Math.multiplyExact(length, bytesEach(type)))
        .order(ByteOrder.LITTLE_ENDIAN);
    switch (type) {
      case "float64" -> out.asDoubleBuffer().put((double[]) array);
      case "float32" -> out.asFloatBuffer().put((float[]) array);
      case "int64" -> out.asLongBuffer().put((long[]) array);
      case "int32" -> out.asIntBuffer().put((int[]) array);
      case "int16" -> out.asShortBuffer().put((short[]) array);
      case "uint16" -> out.asCharBuffer().put((char[]) array);
      case "int8" -> out.put((byte[]) array);
      default -> {
        for (boolean flag : (boolean[]) array) {
          out.put((byte) (flag ? 1 : 0));
        }
      }
    }
    Map<String, Object> node = new LinkedHashMap<>(Map.of(State.TAG, "array"));
    node.put("type", type);
    node.put("shape", new ArrayList<>(List.of((long) length)));
    node.put("bytes", out.array());
    return node;
  }

  /** Gives the shape of nested arrays of numbers, or null if they are ragged or anything else. */
  static List<Long> shape(Object value) {
    if (value == null || !value.getClass().isArray() || !element(value).isPrimitive()) {
      return null;
    }
    List<Long> shape = new ArrayList<>(List.of((long) Array.getLength(value)));
    if (value instanceof Object[] lines) {
      List<List<Long>> inner = Arrays.stream(lines).map(NumberArrays::shape).distinct().toList();
      if (inner.size() > 1 || inner.size() == 1 && inner.get(0) == null) {
        return null;
      }
      int depth = value.getClass().getName().lastIndexOf('[');
      shape.addAll(inner.isEmpty() ? Collections.nCopies(depth, 0L) : inner.get(0));
    }
    return shape;
  }

  /** Gives one node for nested arrays, with whole numbers in 64 bits. */
  static Map<String, Object> portableNode(Object array) {
    Class<?> element = element(array) == int.class ? long.class : element(array);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    append(array, bytes);
    Map<String, Object> node = node(Array.newInstance(element, 0));
    node.put("shape", shape(array));
    node.put("bytes", bytes.toByteArray());
    return node;
  }

  private static void append(Object array, ByteArrayOutputStream bytes) {
    if (array instanceof Object[] lines) {
      Arrays.stream(lines).forEach(line -> append(line, bytes));
    } else {
      Object wide = array instanceof int[] x ? Arrays.stream(x).asLongStream().toArray() : array;
      bytes.writeBytes((byte[]) node(wide).get("bytes"));
    }
  }

  private static Class<?> element(Object array) {
    Class<?> kind = array.getClass();
    while (kind.isArray()) {
      kind = kind.getComponentType();
    }
    return kind;
  }

  /** Makes an array of the wanted class: flat whatever the shape, or nested as the shape says. */
  static Object array(Map<?, ?> node, Class<?> wanted) {
    if (node.containsKey("order")) {
      throw new IllegalArgumentException("expected an array that is stored row by row");
    }
    String type = (String) node.get("type");
    ByteBuffer in = ByteBuffer.wrap((byte[]) node.get("bytes")).order(ByteOrder.LITTLE_ENDIAN);
    Class<?> element = wanted.isArray() ? wanted.getComponentType()
        : TYPES.keySet().stream().filter(x -> TYPES.get(x).equals(type)).findAny().orElseThrow();
    return read(in, type, (List<?>) node.get("shape"), element);
  }

  private static Object read(ByteBuffer in, String type, List<?> shape, Class<?> element) {
    List<?> own = element.isArray() ? shape.subList(0, 1) : shape;
    long length = own.stream().mapToLong(size -> (Long) size).reduce(1, Math::multiplyExact);
    Object array = Array.newInstance(element, Math.toIntExact(length));
    if (array instanceof double[] values && type.equals("float64")) {
      in.asDoubleBuffer().get(values);
      in.position(in.position() + Double.BYTES * values.length);
      return array;
    }
    for (int i = 0; i < length; i++) {
      Array.set(array, i, element.isArray()
          ? read(in, type, shape.subList(1, shape.size()), element.getComponentType())
          : as(element, next(in, type)));
    }
    return array;
  }

  private static Number next(ByteBuffer in, String type) {
    return switch (type) {
      case "float64" -> in.getDouble();
      case "float32" -> in.getFloat();
      case "int64", "uint64" -> in.getLong();
      case "int32" -> in.getInt();
      case "int16" -> in.getShort();
      case "uint16" -> (int) in.getChar();
      case "int8", "bool" -> in.get();
      default -> throw new IllegalArgumentException("unexpected array of " + type);
    };
  }

  /** Gives a number the type of the field or the array that takes it. */
  static Object as(Class<?> wanted, Number number) {
    return switch (wanted.getSimpleName()) {
      case "double", "Double" -> number.doubleValue();
      case "float", "Float" -> number.floatValue();
      case "long", "Long" -> number.longValue();
      case "int", "Integer" -> Math.toIntExact(number.longValue());
      case "short", "Short" -> number.shortValue();
      case "char", "Character" -> (char) number.intValue();
      case "byte", "Byte" -> number.byteValue();
      case "boolean", "Boolean" -> number.intValue() != 0;
      default -> number;
    };
  }

  private static int bytesEach(String type) {
    return type.equals("bool") ? 1 : Integer.parseInt(type.replaceAll("\\D", "")) / Byte.SIZE;
  }
}
