package io.flatql.cli;

import static io.flatql.cli.CommandArguments.unusable;

import io.flatql.connect.ConnectionSettings;
import io.flatql.connect.Setting;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The connection that the arguments and the environment describe. The arguments win. */
final class ConnectionArguments {
  private static final String PREFIX = "FLATQL_";

  /** The limit that the library gives a statement that is not streamed. */
  private static final String INTERACTIVE_FETCH_LIMIT = "50000000";

  private ConnectionArguments() {}

  /**
   * The settings.
   *
   * @param interactive whether a person tries statements out, who is then held to a fetch limit
   */
  static ConnectionSettings read(
      CommandArguments arguments, Map<String, String> environment, boolean interactive) {
    String url = arguments.url != null ? arguments.url : environment.get(PREFIX + "URL");
    if (url == null || url.isBlank()) {
      throw unusable("Name the cluster with --url or " + PREFIX + "URL");
    }
    Map<Setting, String> values = new EnumMap<>(Setting.class);
    for (Setting setting : Setting.values()) {
      values.put(setting, environment.getOrDefault(variable(setting), ""));
    }
    for (String assignment : arguments.settings) {
      String[] pair = assignment.split("=", 2);
      Setting setting =
          Setting.named(pair[0])
              .filter(known -> pair.length == 2)
              .orElseThrow(
                  () ->
                      unusable("--set takes NAME=VALUE, with one of the names " + Setting.keys()));
      if (setting.isSecret()) {
        throw unusable("Other users can see a command line: set " + variable(setting) + " instead");
      }
      values.put(setting, pair[1]);
    }
    if (interactive && values.getOrDefault(Setting.FETCH_LIMIT, "").isEmpty()) {
      values.put(Setting.FETCH_LIMIT, INTERACTIVE_FETCH_LIMIT);
    }
    return new ConnectionSettings(url, values);
  }

  static List<String> secrets(ConnectionSettings settings) {
    return Stream.of(Setting.values())
        .filter(Setting::isSecret)
        .flatMap(setting -> settings.get(setting).stream())
        .toList();
  }

  static String help() {
    return Stream.of(Setting.values())
        .filter(setting -> !setting.isSecret())
        .map(setting -> "  %-16s%s%n".formatted(setting.key(), setting.description()))
        .collect(
            Collectors.joining(
                "", "%nSettings, also from the environment, as in FLATQL_CA_CERTIFICATE:%n", ""));
  }

  private static String variable(Setting setting) {
    return PREFIX + setting.name();
  }
}
