package moadrift.core;

import java.io.Serializable;

/**
 * How one feature moved, with its values before and after in the feature's own units.
 *
 * @param category the code of the category whose share moved, or NaN
 */
public record Change(int feature, String kind, double before, double after, double category)
    implements Serializable {}
