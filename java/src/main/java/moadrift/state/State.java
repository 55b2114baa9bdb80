package moadrift.state;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import moadrift.core.Saved;

/**
 * Turns objects into named plain data and back. Python's {@code state.py} does the same.
 *
 * <p>Plain data is null, Boolean, Long, Double, String, byte[], List and Map. An object is a map
 * whose key {@code $} holds its class's tag; see {@link Saved}. Whatever has no tag,
 * such as MOA's models, is stored by Java's serialisation.
 */
public final class State {
  public static final String TAG = "$";

  private State() {}

  /** A detector, whose parameters are saved by their own names and not as fields. */
  public interface Parameterised {
    Map<String, String> savedParameters();

    void restoreParameters(Map<String, ?> values);
  }

  /** Stands, inside a serialised object, for one that is saved by names. */
  record Held(int index) implements Serializable {}

  /**
   * Gives the plain data of an object and of all that it holds.
   *
   * @param guests gains the Python objects met on the way, which Python saves
   */
  public static Object capture(Object value, List<Object> guests) {
    Saved declared = value.getClass().getAnnotation(Saved.class);
    return new Capture(guests, declared != null && declared.portable()).plain(value);
  }

  public static byte[] encode(Object value, List<Object> guests) {
    return Cbor.encode(capture(value, guests));
  }

  public static Object decode(byte[] encoded, List<Object> guests) {
    return restore(Cbor.decode(encoded), guests);
  }

  /** Makes the objects that {@link #capture} described. */
  public static Object restore(Object plain, List<Object> guests) {
    return new Restoration(guests).value(plain, Object.class);
  }

  /** Says whether either twin of a detector can go on from the other's state. */
  public static boolean isPortable(String tag) {
    Saved declared = Declarations.classOf(tag).getAnnotation(Saved.class);
    return declared != null && declared.portable();
  }
}
