package io.flatql.engine.data.memory;

import java.time.Duration;

/** Hears what a shortage of memory has cost a statement. */
public interface MemoryListener {
  MemoryListener NONE = new MemoryListener() {};

  default void waited(Duration time) {}

  default void spilled(String operator, long bytes) {}
}
