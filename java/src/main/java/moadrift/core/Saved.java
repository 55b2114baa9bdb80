package moadrift.core;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares the name under which a class or a field is saved, as one that is renamed must.
 *
 * <p>Without it, a class is saved as its package and name, such as {@code stats.latest-rows}, and
 * a field under its name in snake case, unless it is static or transient.
 * An object is restored without its constructor; a record and a detector with theirs.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD})
public @interface Saved {
  String value();

  /** Whether a detector's Python twin saves the same names and values, so either can go on. */
  boolean portable() default false;
}
