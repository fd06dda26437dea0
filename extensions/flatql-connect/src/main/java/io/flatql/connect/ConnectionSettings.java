package io.flatql.connect;

import io.flatql.FlatQLException;
import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Where a cluster is and how to talk to it. {@link #toString} leaves the values out.
 *
 * @param url {@code [http[s]://]host[:port][,host[:port]...][/prefix]}
 * @param values the settings that are given; an empty value counts as none
 */
public record ConnectionSettings(String url, Map<Setting, String> values) implements Serializable {
  /** Refuses a URL that holds credentials, since URLs appear in messages. */
  public ConnectionSettings {
    if (url.contains("@") || url.contains("?") || url.contains(";")) {
      throw invalid(
          "The URL may hold only hosts, ports and a path."
              + " Give credentials as the settings user and password, or apiKey");
    }
    url = url.strip();
    values =
        values.entrySet().stream()
            .filter(entry -> !entry.getValue().isEmpty())
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The value of a setting, if it is given. */
  public Optional<String> get(Setting setting) {
    return Optional.ofNullable(values.get(setting));
  }

  @Override
  public String toString() {
    return url + " with " + new TreeSet<>(values.keySet());
  }

  Optional<Boolean> flag(Setting setting) {
    return get(setting)
        .map(
            value ->
                switch (value.strip().toLowerCase(Locale.ROOT)) {
                  case "true" -> true;
                  case "false" -> false;
                  default -> throw invalid(setting.key() + " must be true or false");
                });
  }

  Optional<Integer> number(Setting setting) {
    return digits(setting, 6).map(Integer::valueOf);
  }

  Optional<Long> count(Setting setting) {
    return digits(setting, 18).map(Long::valueOf);
  }

  private Optional<String> digits(Setting setting, int most) {
    Optional<String> digits = get(setting).map(String::strip);
    if (digits.isPresent() && !digits.get().matches("[1-9]\\d{0," + (most - 1) + "}")) {
      throw invalid(
          "%s must be a whole number from 1 to %s. %s"
              .formatted(setting.key(), "9".repeat(most), setting.description()));
    }
    return digits;
  }

  static FlatQLException invalid(String message) {
    return new FlatQLException(FlatQLException.Code.INVALID_PARAMETER, message);
  }
}
