package moadrift.plugin;

/** A MOA classifier that only gathers rows until it is told that they are all there. */
public interface BatchFitted {
  void fit();
}
