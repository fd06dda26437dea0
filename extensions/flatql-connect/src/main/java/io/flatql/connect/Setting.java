package io.flatql.connect;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What can be said about a connection, beside its URL. */
public enum Setting {
  USER("user", "The user name, for basic authentication"),
  PASSWORD("password", "The user's password"),
  API_KEY("apiKey", "An API key, encoded or as id:key"),
  SSL("ssl", "true to use TLS when the URL names no scheme"),
  CA_CERTIFICATE("caCertificate", "The PEM file of the certificate authority to trust"),
  CA_FINGERPRINT("caFingerprint", "The SHA-256 fingerprint of the certificate authority to trust"),
  SOCKET_TIMEOUT("socketTimeout", "The seconds that one request may stay unanswered; 300 if unset"),
  FETCH_LIMIT("fetchLimit", "The most rows that one statement may fetch from the cluster"),
  MEMORY_LIMIT("memoryLimit", "The memory budget of statements, in megabytes"),
  SPILL_FOLDER("spillFolder", "Where statements write what outgrows the budget"),
  LIST_COLUMNS("listColumns", "Columns that hold arrays, as table:column,table:column"),
  SCALAR_COLUMNS("scalarColumns", "Columns that hold one value, as table:column,table:column"),
  PUSHDOWN("pushdown", "false to have the cluster only return documents");

  private final String key;
  private final String description;

  Setting(String key, String description) {
    this.key = key;
    this.description = description;
  }

  /** The setting with this key, in any case and with or without {@code _} or {@code -}. */
  public static Optional<Setting> named(String key) {
    String letters = key.strip().replace("_", "").replace("-", "");
    return Stream.of(values()).filter(setting -> setting.key.equalsIgnoreCase(letters)).findFirst();
  }

  /** All the keys, for a message. */
  public static String keys() {
    return Stream.of(values()).map(Setting::key).collect(Collectors.joining(", "));
  }

  /** Its name in a URL or among properties, such as {@code apiKey}. */
  public String key() {
    return key;
  }

  /** One line of help. */
  public String description() {
    return description;
  }

  /** Whether its value must stay out of messages, logs and command lines. */
  public boolean isSecret() {
    return this == PASSWORD || this == API_KEY;
  }
}
