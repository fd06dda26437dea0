package io.flatql.benchmarks.peers;

import io.flatql.benchmarks.measure.Markdown;
import io.flatql.planner.collect.Items;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The measurements of one suite, as a Markdown table and as a chart. */
final class Report {
  private static final List<String> COLOURS =
      List.of("#0b6bcb", "#c2410c", "#15803d", "#6b7280", "#7c3aed");
  private static final int LABEL_WIDTH = 190;
  private static final int DECADE_WIDTH = 100;
  private static final int BAR_HEIGHT = 13;

  private final List<String> contenders;
  private final Map<String, Map<String, Measurement>> rows = new LinkedHashMap<>();

  /** The first contender is the one that the others are compared with. */
  Report(List<String> contenders) {
    this.contenders = contenders;
  }

  String header() {
    return Markdown.header(Items.concat(List.of("Workload"), contenders));
  }

  /** Adds a workload's measurements, and returns its line. */
  String add(String workload, Map<String, Measurement> measured) {
    rows.put(workload, measured);
    return Markdown.line(
        Stream.concat(Stream.of(workload), contenders.stream().map(name -> cell(name, measured)))
            .toList());
  }

  String geometricMeans() {
    Stream<String> means =
        contenders.stream()
            .skip(1)
            .map(
                name ->
                    rows.values().stream()
                        .filter(row -> row.containsKey(name))
                        .mapToDouble(row -> Math.log(ratio(name, row)))
                        .average())
            .map(
                mean ->
                    mean.isPresent() ? "**%.1fx**".formatted(Math.exp(mean.getAsDouble())) : "");
    return Markdown.line(Stream.concat(Stream.of("Geometric mean", ""), means).toList());
  }

  /** Wall times as bars on a logarithmic scale from 0.1 ms. */
  String chart() {
    StringBuilder bars = new StringBuilder();
    int top = BAR_HEIGHT;
    for (Map.Entry<String, Map<String, Measurement>> row : rows.entrySet()) {
      bars.append("<text x='8' y='%d'>%s</text>%n".formatted(top + BAR_HEIGHT - 3, row.getKey()));
      for (Map.Entry<String, Measurement> bar : row.getValue().entrySet()) {
        long width =
            Math.round(Math.max(0, Math.log10(bar.getValue().millis()) + 1) * DECADE_WIDTH);
        String colour = COLOURS.get(contenders.indexOf(bar.getKey()));
        bars.append(
            "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>"
                .formatted(LABEL_WIDTH, top, width, BAR_HEIGHT - 2, colour));
        bars.append(
            "<text x='%d' y='%d'>%s %s ms</text>%n"
                .formatted(
                    LABEL_WIDTH + width + 5,
                    top + BAR_HEIGHT - 3,
                    bar.getKey(),
                    Markdown.figure(bar.getValue().millis())));
        top += BAR_HEIGHT;
      }
      top += BAR_HEIGHT;
    }
    return "<svg xmlns='http://www.w3.org/2000/svg' width='860' height='%d' font-family='sans-serif' font-size='11'>%n<rect width='100%%' height='100%%' fill='white'/>%n%s</svg>%n"
        .formatted(top, bars);
  }

  private String cell(String name, Map<String, Measurement> row) {
    Measurement measured = row.get(name);
    if (measured == null) {
      return "";
    }
    String times = name.equals(contenders.get(0)) ? "" : " **%.1fx**".formatted(ratio(name, row));
    return "%s%s (%s kB, %s)"
        .formatted(
            Markdown.figure(measured.millis()),
            times,
            Markdown.figure(measured.bytes() / 1000),
            Markdown.figure(measured.clusterMillis()));
  }

  private double ratio(String name, Map<String, Measurement> row) {
    return Objects.requireNonNull(row.get(name)).millis()
        / Objects.requireNonNull(row.get(contenders.get(0))).millis();
  }
}
