package io.flatql.cli;

import static io.flatql.cli.CommandArguments.unusable;

import io.flatql.FlatQL;
import io.flatql.Relation;
import io.flatql.cli.files.FileTables;
import io.flatql.cli.files.TextFileOptions;
import io.flatql.cli.session.Session;
import io.flatql.cli.text.TerminalText;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The parameters, file tables and time-out that the arguments give to every statement. */
final class SessionArguments {
  private record Assignment(String name, String value) {
    static Assignment of(String argument, String usage) {
      String[] pair = argument.split("=", 2);
      if (pair.length < 2 || pair[0].isBlank()) {
        throw unusable(usage);
      }
      return new Assignment(pair[0].strip(), pair[1]);
    }
  }

  private SessionArguments() {}

  static Session read(CommandArguments arguments, FlatQL flatql, PrintWriter err) {
    Integer seconds = arguments.timeoutSeconds;
    if (seconds != null && seconds <= 0) {
      throw unusable("--timeout must be above zero");
    }
    Duration timeout = seconds == null ? null : Duration.ofSeconds(seconds);
    return new Session(flatql, parameters(arguments), fileTables(arguments, flatql, err), timeout);
  }

  /** A value is text, which a statement converts as it does a literal in quotes. */
  private static Map<String, Object> parameters(CommandArguments arguments) {
    Map<String, List<String>> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String argument : arguments.parameters) {
      Assignment parameter = Assignment.of(argument, "--param takes NAME=VALUE");
      given.computeIfAbsent(parameter.name(), name -> new ArrayList<>()).add(parameter.value());
    }
    Map<String, Object> values = new LinkedHashMap<>();
    given.forEach((name, all) -> values.put(name, all.size() == 1 ? all.get(0) : all));
    return values;
  }

  private static Map<String, Relation> fileTables(
      CommandArguments arguments, FlatQL flatql, PrintWriter err) {
    Map<String, Relation> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String argument : arguments.tables) {
      Assignment table = Assignment.of(argument, "--table takes NAME=FILE");
      if (tables.containsKey(table.name())) {
        throw unusable("--table names " + table.name() + " twice");
      }
      TextFileOptions options =
          new TextFileOptions(
              arguments.encoding,
              arguments.dateOrder,
              arguments.decimalMark,
              arguments.allText,
              note -> err.println(TerminalText.escaped("flatql: " + table.value() + ": " + note)));
      try {
        tables.put(
            table.name(), FileTables.read(flatql, table.name(), Path.of(table.value()), options));
      } catch (IOException failure) {
        String reason = IoMessages.of(failure);
        throw unusable(
            "Cannot read "
                + (reason.startsWith(table.value()) ? "" : table.value() + ": ")
                + reason);
      }
    }
    return tables;
  }
}
