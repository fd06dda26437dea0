package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.flatql.testkit.TestElasticsearch;
import io.flatql.testkit.mock.MockElasticsearch;
import java.util.List;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Offices and their employees, stored in an order that no test asks for. */
final class Offices {
  private Offices() {}

  static MockElasticsearch mock() {
    MockElasticsearch mock = new MockElasticsearch();
    loadInto(mock);
    return mock;
  }

  static void loadInto(TestElasticsearch cluster) {
    cluster.createIndex(
        "offices",
        """
        {"mappings": {"properties": {"id": {"type": "keyword"}, "rank": {"type": "integer"}}}}""");
    cluster.load(
        "offices",
        "{\"_id\": \"berlin\", \"id\": \"GE\", \"rank\": 3}",
        "{\"_id\": \"london\", \"id\": \"UK\", \"rank\": 1}",
        "{\"_id\": \"paris\", \"id\": \"FR\", \"rank\": 2}");
    cluster.createIndex(
        "employees",
        """
        {"mappings": {"properties": {
          "name": {"type": "keyword"}, "company": {"type": "keyword"}, "age": {"type": "integer"}}}}""");
    cluster.load(
        "employees",
        "{\"name\": \"Mary\", \"company\": \"US\", \"age\": 50}",
        "{\"name\": \"Lucy\", \"company\": \"UK\", \"age\": 30}",
        "{\"name\": \"Michel\", \"company\": \"FR\", \"age\": 40}",
        "{\"name\": \"John\", \"company\": \"UK\", \"age\": 60}");
  }

  /** Each row's values with hyphens between them, such as {@code UK-John}. */
  static List<String> lines(Relation relation) {
    return relation.fetch().rows().stream()
        .map(row -> row.values().stream().map(String::valueOf).collect(Collectors.joining("-")))
        .toList();
  }

  /** The failure, which must have this code. */
  static FlatQLException failure(FlatQLException.Code code, ThrowingCallable call) {
    FlatQLException failure = catchThrowableOfType(FlatQLException.class, call);
    assertThat(failure).as("a failure with the code " + code).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    return failure;
  }
}
