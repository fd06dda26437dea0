package io.flatql.spark.local;

import java.io.Serializable;
import java.util.Map;

/** What the driver can be asked to do. */
sealed interface Command extends Serializable {
  record Load(String view, String format, Map<String, String> options) implements Command {}

  record Collect(String sql, int times) implements Command {}

  record Describe(String view) implements Command {}

  record Save(String sql, String format, String folder) implements Command {}

  record DailyJob(String url, String apiKey, String sql, String folder) implements Command {}
}
