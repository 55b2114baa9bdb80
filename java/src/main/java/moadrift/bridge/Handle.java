package moadrift.bridge;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.Function;
import moadrift.core.Saved;
import moadrift.loop.CrossingTime;

/** Holds a Python object. A proxy cannot be serialised, so Python saves and restores it. */
public final class Handle<T extends Python.Port> implements Serializable {
  private static final long serialVersionUID = 1L;

  @Saved("port")
  private transient T port;

  public Handle(T port) {
    this.port = port;
  }

  public T port() {
    return port;
  }

  /** Calls the object, and books the time outside its own work as crossing. */
  public <R> R call(Function<T, R> method) {
    return CrossingTime.call(() -> method.apply(port));
  }

  public void run(Consumer<T> method) {
    call(target -> {
      method.accept(target);
      return null;
    });
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.writeObject(port.save());
  }

  @SuppressWarnings("unchecked")
  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    port = (T) Python.host().load((byte[]) in.readObject());
  }
}
