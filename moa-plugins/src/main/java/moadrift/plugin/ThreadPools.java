package moadrift.plugin;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import moa.classifiers.Classifier;

/** Finds the thread pools of MOA's classifiers, which keep them private and never end them. */
final class ThreadPools {
  private ThreadPools() {}

  /** Shuts down and drops those of a classifier and of its members. It can still predict. */
  static void shutDown(Classifier classifier) {
    try {
      visit(classifier, Collections.newSetFromMap(new IdentityHashMap<>()));
    } catch (IllegalAccessException refused) {
      throw new IllegalStateException(refused);
    }
  }

  private static void visit(Object holder, Set<Object> seen) throws IllegalAccessException {
    if (holder instanceof Classifier[] members) {
      for (Classifier member : members) {
        visit(member, seen);
      }
    } else if (holder instanceof Classifier && seen.add(holder)) {
      for (Class<?> kind = holder.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
        for (Field field : kind.getDeclaredFields()) {
          field.setAccessible(true);
          if (field.get(holder) instanceof ExecutorService pool
              && !Modifier.isStatic(field.getModifiers())) {
            pool.shutdown();
            field.set(holder, null);
          } else {
            visit(field.get(holder), seen);
          }
        }
      }
    }
  }
}
