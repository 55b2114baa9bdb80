package moadrift.core;

/**
 * What the loop must know about a method. Python's {@code Traits} has the same fields.
 *
 * @param readsConfidence whether blocks must carry the model's confidence, which can cost extra
 * @param handling the name of the handling that it comes with
 * @param ownModel whether it is a whole learner, which brings its own model and handling
 * @param offline whether it finds its alarms only after the whole stream, which is then run again
 * @param warmsUp whether a throwaway copy should run first, so that compiling it is not timed
 */
public record Traits(Needs needs, boolean readsConfidence, String handling, boolean ownModel,
    boolean offline, boolean warmsUp) {}
