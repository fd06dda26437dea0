package io.flatql.cli.shell;

import io.flatql.FlatQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the shell does itself. The short spellings are those of psql. */
enum ShellCommand {
  TABLES("Lists the tables", "\\tables", "\\dt"),
  COLUMNS("Lists the columns of the table that follows", "\\columns", "\\d"),
  EXPLAIN("Shows the plan and the requests of the last statement", "\\explain", "\\e"),
  FIELDS("Switches between a table and one field per line", "\\fields", "\\x"),
  HELP("Shows this help", "\\help", "\\?", "help"),
  QUIT("Leaves the shell, as Ctrl-D does", "\\quit", "\\q", "quit", "exit");

  private final String description;
  private final List<String> spellings;

  ShellCommand(String description, String... spellings) {
    this.description = description;
    this.spellings = List.of(spellings);
  }

  static boolean isCommand(String input) {
    return input.strip().startsWith("\\") || find(input).isPresent();
  }

  static ShellCommand of(String input) {
    return find(input)
        .orElseThrow(
            () ->
                new FlatQLException(
                    FlatQLException.Code.INVALID_STATEMENT,
                    "There is no command " + words(input)[0] + ". \\? lists them"));
  }

  /** What follows the command's name. */
  static String argument(String input) {
    String[] words = words(input);
    return words.length > 1 ? words[1] : "";
  }

  static String help() {
    return Stream.of(values())
            .map(
                command ->
                    "%-10s%-5s%s\n"
                        .formatted(
                            command.spelling(), command.spellings.get(1), command.description))
            .collect(Collectors.joining())
        + "\nTab completes names. Ctrl-C cancels a statement. Ctrl-R searches the history.";
  }

  String spelling() {
    return spellings.get(0);
  }

  private static Optional<ShellCommand> find(String input) {
    String name = words(input)[0].toLowerCase(Locale.ROOT);
    return Stream.of(values()).filter(command -> command.spellings.contains(name)).findFirst();
  }

  private static String[] words(String input) {
    return input.strip().replaceFirst(";$", "").split("\\s+", 2);
  }
}
