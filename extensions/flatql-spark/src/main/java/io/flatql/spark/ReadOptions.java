package io.flatql.spark;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.SplitBy;
import io.flatql.connect.ConnectionSettings;
import io.flatql.connect.Setting;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The options of one read. It prints none of them, since they hold credentials. */
final class ReadOptions {
  private static final String URL = "url";
  private static final String QUERY = "query";
  private static final String SPLIT_COLUMN = "splitColumn";
  private static final String SPLIT_INTERVAL = "splitInterval";
  private static final String SPLITS = "splits";
  private static final String KEEP_ALIVE = "keepAliveMinutes";
  private static final String API_KEY = "secretApiKey";
  private static final String PARAMETER = "parameter.";
  private static final List<String> NAMES =
      List.of(URL, QUERY, SPLIT_COLUMN, SPLIT_INTERVAL, SPLITS, KEEP_ALIVE);

  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> parameters = new HashMap<>();
  private final Map<Setting, String> settings = new EnumMap<>(Setting.class);

  ReadOptions(Map<String, String> given) {
    given.forEach(this::add);
    if (values.containsKey(values.containsKey(SPLIT_COLUMN) ? SPLITS : SPLIT_INTERVAL)) {
      throw invalid(
          "Give either %s with %s, or %s".formatted(SPLIT_COLUMN, SPLIT_INTERVAL, SPLITS));
    }
  }

  ConnectionSettings connection() {
    return new ConnectionSettings(required(URL), settings);
  }

  Relation statement(FlatQL flatql) {
    return flatql.sql(required(QUERY), parameters);
  }

  /** How to cut the statement, given the number of parts to make if the options do not say. */
  SplitBy splitBy(int parallelism) {
    String column = values.get(SPLIT_COLUMN);
    return keptAlive(
        column == null
            ? SplitBy.parts(values.containsKey(SPLITS) ? number(SPLITS) : parallelism)
            : SplitBy.interval(column, values.getOrDefault(SPLIT_INTERVAL, "1 day")));
  }

  SplitBy onePart() {
    return keptAlive(SplitBy.parts(1));
  }

  private SplitBy keptAlive(SplitBy by) {
    return values.containsKey(KEEP_ALIVE)
        ? by.keepAlive(Duration.ofMinutes(number(KEEP_ALIVE)))
        : by;
  }

  private void add(String key, String value) {
    if (key.regionMatches(true, 0, PARAMETER, 0, PARAMETER.length())) {
      parameters.put(key.substring(PARAMETER.length()), value);
    } else if (NAMES.stream().anyMatch(key::equalsIgnoreCase)) {
      values.put(key, value);
    } else {
      settings.put(setting(key), Objects.toString(value, ""));
    }
  }

  /** Spark prints options in its plans, and hides only those with certain words in their names. */
  private static Setting setting(String key) {
    if (key.equalsIgnoreCase(API_KEY)) {
      return Setting.API_KEY;
    }
    Setting setting = Setting.named(key).orElseThrow(() -> unknown(key));
    if (setting.isSecret() && !key.equalsIgnoreCase(Setting.PASSWORD.key())) {
      throw invalid(
          "Spark would log the option %s. Name it %s, or %s"
              .formatted(key, API_KEY, Setting.PASSWORD.key()));
    }
    return setting;
  }

  private String required(String name) {
    String value = values.get(name);
    if (value == null) {
      throw invalid("The option " + name + " is missing");
    }
    return value;
  }

  private int number(String name) {
    try {
      return Integer.parseInt(required(name).strip());
    } catch (NumberFormatException notDigits) {
      throw invalid("The option " + name + " must be a whole number");
    }
  }

  private static FlatQLException unknown(String key) {
    return invalid(
        "Unknown option \"%s\". The options are %s, %sNAME, %s"
            .formatted(
                key,
                String.join(", ", NAMES),
                PARAMETER,
                Setting.keys().replace(Setting.API_KEY.key(), API_KEY)));
  }

  private static FlatQLException invalid(String message) {
    return new FlatQLException(FlatQLException.Code.INVALID_PARAMETER, message);
  }
}
