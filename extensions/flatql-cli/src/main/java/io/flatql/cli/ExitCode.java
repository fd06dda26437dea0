package io.flatql.cli;

import io.flatql.FlatQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Why the command ended. */
enum ExitCode {
  SUCCESS(0, "success"),
  FAILED(1, "the statement failed on a value or a limit"),
  USAGE(2, "the arguments or settings are unusable"),
  INVALID_STATEMENT(3, "the statement is wrong"),
  CLUSTER_ERROR(4, "the cluster failed or cannot be reached"),
  ACCESS_DENIED(5, "the credentials or privileges were refused"),
  TIMEOUT(6, "the time-out passed"),
  OUTPUT_ERROR(7, "the output cannot be written"),
  INTERRUPTED(130, "interrupted");

  private final int number;
  private final String meaning;

  ExitCode(int number, String meaning) {
    this.number = number;
    this.meaning = meaning;
  }

  static ExitCode of(FlatQLException.Code code) {
    return switch (code) {
      case SYNTAX_ERROR,
          UNSUPPORTED,
          UNKNOWN_TABLE,
          UNKNOWN_COLUMN,
          UNKNOWN_FUNCTION,
          AMBIGUOUS_NAME,
          TYPE_MISMATCH,
          INVALID_STATEMENT ->
          INVALID_STATEMENT;
      case INVALID_PARAMETER -> USAGE;
      case CLUSTER_ERROR -> CLUSTER_ERROR;
      case ACCESS_DENIED -> ACCESS_DENIED;
      case TIMEOUT -> TIMEOUT;
      case CANCELLED -> INTERRUPTED;
      default -> FAILED;
    };
  }

  static Map<String, String> help() {
    Map<String, String> help = new LinkedHashMap<>();
    for (ExitCode code : values()) {
      help.put(Integer.toString(code.number), code.meaning);
    }
    return help;
  }

  int number() {
    return number;
  }
}
