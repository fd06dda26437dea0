package io.flatql.planner.parser;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.planner.error.QueryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Mutates the examples at random. Set {@code flatql.fuzz.runs} for a longer run. */
class ParserFuzzTest {
  private static final int RUNS = Integer.getInteger("flatql.fuzz.runs", 20_000);
  private static final Pattern PIECE = Pattern.compile("\\w+ ?|\\S ?");

  private final Random random = new Random(Long.getLong("flatql.fuzz.seed", 1));
  private final List<List<String>> seeds =
      Stream.concat(
              Examples.expressions().stream().map(example -> "SELECT " + example.input()),
              Stream.concat(Examples.statements().stream(), Examples.refusals().stream())
                  .map(Examples.Example::input))
          .map(sql -> PIECE.matcher(sql).results().map(piece -> piece.group()).toList())
          .toList();

  @Test
  void everyInputIsParsedOrRefusedWithAPlace() {
    int parsed = 0;
    for (int run = 0; run < RUNS; run++) {
      String sql = mutant();
      try {
        SqlPrinter.print(SqlParser.statement(sql));
        parsed++;
      } catch (QueryException refusal) {
        assertThat(refusal.getMessage()).as(sql).containsAnyOf("at line", "is empty");
      } catch (RuntimeException crash) {
        throw new AssertionError("Crashed on: " + sql, crash);
      }
    }
    assertThat(parsed).as("mutants that still parse").isGreaterThan(RUNS / 20);
  }

  private String mutant() {
    List<String> pieces = new ArrayList<>(pick(seeds));
    for (int edits = 1 + random.nextInt(3); edits > 0 && !pieces.isEmpty(); edits--) {
      int place = random.nextInt(pieces.size());
      List<String> donor = pick(seeds);
      switch (random.nextInt(5)) {
        case 0 -> pieces.remove(place);
        case 1 -> pieces.set(place, pick(donor));
        case 2 -> pieces.add(place, pick(donor));
        case 3 -> pieces.addAll(place, donor.subList(random.nextInt(donor.size()), donor.size()));
        default -> pieces.subList(place + 1, pieces.size()).clear();
      }
    }
    return String.join("", pieces);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
