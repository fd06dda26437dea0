package io.flatql.benchmarks.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.benchmarks.measure.Jvm;
import io.flatql.benchmarks.measure.Options;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Streams each {@link LargeStatement} in a JVM with 128 MB of heap, and in one with so much that
 * nothing spills, and checks every row. The options, with their defaults:
 *
 * <pre>
 * mvn -q -DskipTests compile -Dbenchmark="memory.SmallHeap rows=1000000 source=index threads=1 ample=4g"
 * </pre>
 *
 * <p>{@code source=range} makes the rows in the engine, {@code threads} runs that many copies of a
 * statement at once, and {@code ample=none} skips the large heap.
 */
public final class SmallHeap {
  static final String SMALL = "128m";

  /** The peaks are those of the JVM so far, in bytes. */
  record Figures(
      String statement,
      long millis,
      long processorMillis,
      long budgetPeak,
      long budgetLimit,
      long residentPeak) {
    static Figures parse(String line) {
      List<String> words = List.of(line.substring(Trial.MARK.length()).split(" "));
      long[] numbers = words.stream().skip(1).mapToLong(Long::parseLong).toArray();
      return new Figures(words.get(0), numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]);
    }

    @Override
    public String toString() {
      return "%-10s %7d ms, %7d ms of CPU, peak %4d of %4d MB, RSS %4d MB"
          .formatted(
              statement,
              millis,
              processorMillis,
              budgetPeak >> 20,
              budgetLimit >> 20,
              residentPeak >> 20);
    }
  }

  private SmallHeap() {}

  /** Prints the figures, and throws if an answer is wrong. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Options options = new Options(arguments, "rows", "source", "threads", "ample");
    WideTable table =
        new WideTable(
            options.number("rows", 1_000_000), options.text("source", "index").equals("index"));
    int threads = options.number("threads", 1);
    List<Figures> spilled = measure(table, SMALL, threads, List.of(LargeStatement.values()));
    System.out.println("With a heap of " + SMALL);
    spilled.forEach(System.out::println);
    String ample = options.text("ample", "4g");
    if (!ample.equals("none")) {
      List<Figures> held = measure(table, ample, threads, List.of(LargeStatement.values()));
      System.out.println("With a heap of " + ample);
      for (int i = 0; i < held.size(); i++) {
        System.out.printf(
            "%s; spilled takes %.1f times the time, %.1f times the CPU%n",
            held.get(i),
            (double) spilled.get(i).millis() / held.get(i).millis(),
            (double) spilled.get(i).processorMillis() / held.get(i).processorMillis());
      }
    }
  }

  static List<Figures> measure(
      WideTable table, String heap, int threads, List<LargeStatement> statements)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();

    command.addAll(
        List.of("-Xmx" + heap, "-XX:MaxDirectMemorySize=" + heap, "-XX:+ExitOnOutOfMemoryError"));
    if (table.indexed()) {
      table.load(TestCluster.shared());
      command.add("-Dflatql.test.url=" + TestCluster.shared().url());
    }
    command.add(Trial.class.getName());
    Stream.concat(Stream.of(table.rows(), table.indexed(), threads), statements.stream())
        .forEach(argument -> command.add(argument.toString()));
    Process trial = Jvm.with(command).redirectErrorStream(true).start();
    String output = new String(trial.getInputStream().readAllBytes(), UTF_8);
    if (trial.waitFor() != 0) {
      throw new IllegalStateException("With a heap of " + heap + ":\n" + output);
    }
    return output.lines().filter(line -> line.startsWith(Trial.MARK)).map(Figures::parse).toList();
  }
}
