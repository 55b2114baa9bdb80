package moadrift.state;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The part of CBOR (RFC 8949) that plain data needs, with its tags for shared values. It is
 * written out here so that the plugin's jar needs nothing beside MOA.
 */
public final class Cbor {
  private static final int UNSIGNED = 0;
  private static final int NEGATIVE = 1;
  private static final int BYTES = 2;
  private static final int TEXT = 3;
  private static final int LIST = 4;
  private static final int MAP = 5;
  private static final int TAG = 6;
  private static final int SHAREABLE = 28;
  private static final int SHARED = 29;
  private static final int FALSE = 0xf4;
  private static final int TRUE = 0xf5;
  private static final int NULL = 0xf6;
  private static final int HALF = 0xf9;
  private static final int DOUBLE = 0xfb;
  /** From this count on, the count follows the first byte in 1, 2, 4 or 8 bytes. */
  private static final int LONG_COUNT = 24;

  private Cbor() {}

  public static byte[] encode(Object plain) {
    Writer writer = new Writer();
    writer.write(plain);
    return writer.out.toByteArray();
  }

  public static Object decode(byte[] bytes) {
    return new Reader(ByteBuffer.wrap(bytes), new ArrayList<>()).read(false);
  }

  private static final class Writer {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Map<Object, Integer> written = new IdentityHashMap<>();

    void write(Object value) {
      if (value == null || value instanceof Boolean) {
        out.write(value == null ? NULL : (Boolean) value ? TRUE : FALSE);
      } else if (value instanceof Double number) {
        out.write(DOUBLE);
        bigEndian(Double.doubleToRawLongBits(number), Long.BYTES);
      } else if (value instanceof Long number) {
        head(number < 0 ? NEGATIVE : UNSIGNED, number < 0 ? -1 - number : number);
      } else if (value instanceof String text) {
        string(TEXT, text.getBytes(StandardCharsets.UTF_8));
      } else if (value instanceof byte[] bytes) {
        string(BYTES, bytes);
      } else if (written.containsKey(value)) {
        head(TAG, SHARED);
        head(UNSIGNED, written.get(value));
      } else {
        written.put(value, written.size());
        head(TAG, SHAREABLE);
        container(value);
      }
    }

    private void container(Object value) {
      if (value instanceof List<?> items) {
        head(LIST, items.size());
        items.forEach(this::write);
        return;
      }
      Map<?, ?> entries = (Map<?, ?>) value;
      head(MAP, entries.size());
      entries.forEach((key, entry) -> {
        write(key);
        write(entry);
      });
    }

    private void string(int type, byte[] bytes) {
      head(type, bytes.length);
      out.writeBytes(bytes);
    }

    private void head(int type, long count) {
      if (count < LONG_COUNT) {
        out.write(type << 5 | (int) count);
        return;
      }
      int size = count < 1 << 8 ? 0 : count < 1 << 16 ? 1 : count < 1L << 32 ? 2 : 3;
      out.write(type << 5 | LONG_COUNT + size);
      bigEndian(count, 1 << size);
    }

    private void bigEndian(long value, int bytes) {
      for (int i = bytes - 1; i >= 0; i--) {
        out.write((int) (value >>> 8 * i));
      }
    }
  }

  private record Reader(ByteBuffer in, List<Object> shared) {
    Object read(boolean shareable) {
      int first = in.get() & 0xff;
      long count = first & 31;
      if (count >= LONG_COUNT) {
        int bytes = 1 << count - LONG_COUNT;
        count = 0;
        for (int i = 0; i < bytes; i++) {
          count = count << 8 | in.get() & 0xff;
        }
      }
      return switch (first >> 5) {
        case UNSIGNED -> count;
        case NEGATIVE -> -1 - count;
        case BYTES -> bytes(count);
        case TEXT -> new String(bytes(count), StandardCharsets.UTF_8);
        case LIST -> list(count, shareable);
        case MAP -> map(count, shareable);
        case TAG -> tagged(count);
        default -> simple(first, count);
      };
    }

    private Object tagged(long tag) {
      if (tag != SHAREABLE && tag != SHARED) {
        throw new IllegalArgumentException("unexpected CBOR tag " + tag);
      }
      return tag == SHAREABLE ? read(true) : shared.get(((Long) read(false)).intValue());
    }

    private Object simple(int first, long bits) {
      return switch (first) {
        case NULL -> null;
        case TRUE, FALSE -> first == TRUE;
        case DOUBLE -> Double.longBitsToDouble(bits);
        // Python's writer uses half precision only for NaN and the infinities.
        case HALF -> (bits & 0x3ff) != 0 ? Double.NaN
            : bits < 0x8000 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        default -> throw new IllegalArgumentException("unexpected CBOR value " + first);
      };
    }

    private byte[] bytes(long count) {
      byte[] bytes = new byte[Math.toIntExact(count)];
      in.get(bytes);
      return bytes;
    }

    private Object list(long count, boolean shareable) {
      List<Object> items = remembered(new ArrayList<>(), shareable);
      for (long i = 0; i < count; i++) {
        items.add(read(false));
      }
      return items;
    }

    private Object map(long count, boolean shareable) {
      Map<Object, Object> entries = remembered(new LinkedHashMap<>(), shareable);
      for (long i = 0; i < count; i++) {
        entries.put(read(false), read(false));
      }
      return entries;
    }

    private <T> T remembered(T container, boolean shareable) {
      if (shareable) {
        shared.add(container);
      }
      return container;
    }
  }
}
