package io.flatql;

import io.flatql.engine.trace.RequestLog;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.engine.trace.StepTrace;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Nouns;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Writes a statement's trace as text for people. */
final class ExplainText {
  private static final String IN_ENGINE = "in the engine";
  private static final String GAP = "   ";

  private final StatementTrace trace;
  private final StringBuilder text = new StringBuilder();

  /** Whether the statement was only explained, and so has estimates in place of rows and times. */
  private final boolean isEstimate;

  private ExplainText(StatementTrace trace) {
    this.trace = trace;
    this.isEstimate = trace.stages().stream().anyMatch(stage -> stage.top().totalTime().isZero());
  }

  static String of(StatementTrace trace) {
    ExplainText writer = new ExplainText(trace);
    writer.summary();
    writer.text.append('\n').append(plan(trace));
    trace.scans().forEach(writer::mainRequest);
    return writer.text.toString();
  }

  static String plan(StatementTrace trace) {
    ExplainText writer = new ExplainText(trace);
    for (StatementTrace.Stage stage : trace.stages()) {
      writer.text.append(stage.title()).append('\n');
      stage.top().shown().forEach(step -> writer.step(step, 1));
    }
    return writer.text.toString();
  }

  static String requests(List<SentRequest> requests) {
    StringBuilder text = new StringBuilder();
    for (SentRequest request : requests) {
      text.append(
          "\n# %s%s at %d ms: %s in %d ms, %s\n%s\n"
              .formatted(
                  words(request.purpose()),
                  request.alias() == null ? "" : " of " + request.alias(),
                  request.start().toMillis(),
                  words(request.outcome()),
                  request.time().toMillis(),
                  Nouns.counted(request.replyBytes(), "byte"),
                  request));
    }
    return text.toString();
  }

  private void summary() {
    int width =
        trace.scans().stream()
            .mapToInt(scan -> label(scan).length())
            .reduce(IN_ENGINE.length(), Math::max);
    BiConsumer<String, String> line =
        (label, rest) ->
            text.append(label)
                .append(" ".repeat(width - label.length()))
                .append(GAP)
                .append(rest)
                .append('\n');
    trace.scans().forEach(scan -> line.accept(label(scan), totals(scan)));
    if (!trace.engineSteps().isEmpty()) {
      line.accept(IN_ENGINE, String.join(", ", trace.engineSteps()));
    }
    trace.scans().stream()
        .flatMap(scan -> scan.notPushed().entrySet().stream())
        .distinct()
        .forEach(
            left ->
                line.accept(
                    "not pushed", StepTrace.shortened(left.getKey()) + ": " + left.getValue()));
    if (trace.requests().count() > 0) {
      line.accept("sent", Nouns.counted(trace.requests().count(), "request") + purposes());
    }
  }

  private String totals(ScanTrace scan) {
    List<String> parts = new ArrayList<>();
    if (isEstimate) {
      parts.add("about " + Nouns.counted(scan.estimatedRows(), "row"));
    } else {
      parts.add(Nouns.counted(scan.rows(), "row"));
      parts.add(
          Nouns.counted(
              scan.requests().stream().mapToLong(ScanTrace.Request::count).sum(), "request"));
      parts.add(scan.time().toMillis() + " ms");
    }
    if (!scan.pushed().isEmpty()) {
      parts.add("pushed: " + String.join(", ", Items.map(scan.pushed(), StepTrace::shortened)));
    }
    parts.addAll(scan.notes());
    return String.join(GAP, parts);
  }

  /** Such as ": schema check 1, read 2". */
  private String purposes() {
    List<RequestLog.Entry> entries = trace.requests().entries();
    Map<RequestPurpose, Long> counts =
        entries.stream()
            .collect(
                Collectors.groupingBy(
                    RequestLog.Entry::purpose, TreeMap::new, Collectors.counting()));
    return entries.size() < trace.requests().count()
        ? ""
        : counts.entrySet().stream()
            .map(count -> words(count.getKey()) + " " + count.getValue())
            .collect(Collectors.joining(", ", ": ", ""));
  }

  private void step(StepTrace step, int depth) {
    text.append("  ".repeat(depth)).append(step.description());
    if (isEstimate) {
      step.estimatedRows()
          .ifPresent(
              rows ->
                  text.append(GAP)
                      .append("[about ")
                      .append(Nouns.counted(rows, "row"))
                      .append(']'));
    } else {
      text.append(GAP)
          .append(
              "[%s, %d ms]"
                  .formatted(Nouns.counted(step.rows(), "row"), step.ownTime().toMillis()));
    }
    text.append('\n');
    step.shownInputs().forEach(input -> step(input, depth + 1));
  }

  /** The kind of read that was sent most often. Of several, a later one replaced the earlier. */
  private void mainRequest(ScanTrace scan) {
    scan.requests().stream()
        .filter(request -> request.forPeople() != null)
        .reduce((earlier, later) -> later.count() >= earlier.count() ? later : earlier)
        .ifPresent(
            request -> {
              String times =
                  request.count() == 1 ? "" : ", the first of " + request.count() + " like it";
              text.append("\n# ").append(label(scan)).append(times).append('\n');
              text.append(Objects.requireNonNull(request.forPeople()).get()).append('\n');
            });
  }

  private static String label(ScanTrace scan) {
    return scan.alias().equalsIgnoreCase(scan.table())
        ? scan.table()
        : scan.table() + " " + scan.alias();
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
