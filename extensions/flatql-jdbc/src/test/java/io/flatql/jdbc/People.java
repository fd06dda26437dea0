package io.flatql.jdbc;

import io.flatql.testkit.TestElasticsearch;

/** The index that the driver's tests read. */
final class People {
  private People() {}

  static void loadInto(TestElasticsearch cluster) {
    cluster.createIndex(
        "jdbc_people",
        """
        {"aliases": {"jdbc-everyone": {}},
         "mappings": {"properties": {
           "name": {"type": "keyword"}, "age": {"type": "integer"},
           "joined": {"type": "date"}, "tags": {"type": "keyword"}}}}""");
    cluster.load(
        "jdbc_people",
        """
        {"name": "Ada", "age": 36, "joined": "2026-03-01T23:30:00Z", "tags": ["a", "b"]}""",
        """
        {"name": "O'Neil", "age": 51, "joined": "2020-01-01T00:00:00Z"}""",
        """
        {"name": "Zoë"}""");
  }
}
