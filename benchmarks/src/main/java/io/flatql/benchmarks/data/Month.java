package io.flatql.benchmarks.data;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.stream.Stream;

/** Generated events of September 2026. Each day can be made apart from the others. */
public interface Month {
  Instant START = Instant.parse("2026-09-01T00:00:00Z");
  int DAYS = 30;

  /** The {@code properties} of the events' mapping. */
  ObjectNode fields();

  /** The documents of a day, counted from 0. They are the same each time. */
  Stream<ObjectNode> day(int day);
}
