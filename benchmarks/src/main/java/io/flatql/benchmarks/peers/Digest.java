package io.flatql.benchmarks.peers;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A summary of rows that does not depend on their order. Making it reads every cell. */
final class Digest {
  private static final double TOLERANCE = 1e-6;

  private long cells;
  private long texts;
  private double numbers;

  void add(@Nullable Object cell) {
    cells++;
    if (cell instanceof JsonNode node) {
      numbers += node.isNumber() ? node.doubleValue() : 0;
      texts += node.isTextual() ? node.textValue().hashCode() : 0;
    } else if (cell instanceof Number number) {
      numbers += number.doubleValue();
    } else if (cell instanceof String text) {
      texts += text.hashCode();
    }
  }

  void addAll(Digest other) {
    cells += other.cells;
    texts += other.texts;
    numbers += other.numbers;
  }

  boolean agreesWith(Digest other) {
    return cells == other.cells
        && texts == other.texts
        && Math.abs(numbers - other.numbers) <= TOLERANCE * Math.abs(numbers);
  }

  @Override
  public String toString() {
    return "%d cells, text hash %d, numbers adding up to %f".formatted(cells, texts, numbers);
  }
}
