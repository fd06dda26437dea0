package io.flatql.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.Canceller;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.RowStream;
import io.flatql.cli.session.KnownNames;
import io.flatql.cli.session.Script;
import io.flatql.cli.session.Session;
import io.flatql.export.TextFormat;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Answers the calls of the page. Each sends a JSON object, and has shown the token. */
final class ConsoleApi {
  private final Session session;
  private final KnownNames names;
  private final String cluster;
  private final List<String> examples;

  /** By the id that the page gave the run. A cancel may overtake the request that starts it. */
  private final Map<String, Canceller> runs = new ConcurrentHashMap<>();

  ConsoleApi(Session session, String cluster, Script examples) {
    this.session = session;
    this.names = new KnownNames(session);
    this.cluster = cluster;
    this.examples = examples.statements().stream().map(example -> example.text().strip()).toList();
  }

  void answer(String name, ConsoleCall call) throws IOException {
    try {
      JsonNode request = call.readBody();
      switch (name) {
        case "start" -> call.send(Map.of("cluster", cluster, "examples", examples));
        case "tables" -> call.send(names.tables());
        case "columns" -> call.send(names.columns(request.path("table").asText()));
        case "run" -> run(request, statement -> new ResultFeed(call).send(statement));
        case "download" -> run(request, statement -> download(statement, request, call));
        case "cancel" -> {
          canceller(request).cancel();
          call.send(Map.of());
        }
        default -> call.refuse(404, "There is no such call");
      }
    } catch (FlatQLException failure) {
      if (!call.hasBegun()) {
        call.begin(400, "application/json");
      }
      call.send(
          new Failure(failure.code(), Session.describe(failure), failure.line(), failure.column()));
    }
  }

  private record Failure(FlatQLException.Code code, String message, int line, int column) {}

  private interface Runner {
    void run(Relation statement) throws IOException;
  }

  private void run(JsonNode request, Runner runner) throws IOException {
    try {
      runner.run(session.prepare(chosenStatement(request)).cancelledBy(canceller(request)));
    } finally {
      runs.remove(request.path("id").asText());
    }
  }

  private Canceller canceller(JsonNode request) {
    return runs.computeIfAbsent(request.path("id").asText(), id -> new Canceller());
  }

  private static String chosenStatement(JsonNode request) {
    return Script.of(request.path("sql").asText())
        .statementAt(request.path("caret").asInt())
        .map(Script.Statement::inPlace)
        .orElse("");
  }

  /** A failure part of the way breaks the connection, so that no shortened file is saved. */
  private static void download(Relation statement, JsonNode request, ConsoleCall call)
      throws IOException {
    TextFormat format =
        request.path("format").asText().equals("csv") ? TextFormat.CSV : TextFormat.JSON_LINES;
    try (RowStream rows = statement.stream()) {
      Writer out = new BufferedWriter(new OutputStreamWriter(call.begin(200, "text/plain"), UTF_8));
      try {
        format.write(rows.columns(), rows.iterator(), out);
      } catch (FlatQLException failure) {
        throw new IOException(failure);
      }
      out.flush();
    }
  }
}
