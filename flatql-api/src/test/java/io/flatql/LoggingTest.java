package io.flatql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.mock.MockElasticsearch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.slf4j.event.Level;

class LoggingTest {
  private static final String VALUE = "private-4711";

  @Test
  void noValueIsLoggedAboveDebugLevel() {
    MockElasticsearch mock = new MockElasticsearch();
    mock.createIndex(
        "notes", "{\"mappings\": {\"properties\": {\"code\": {\"type\": \"keyword\"}}}}");
    mock.load("notes", List.of(Map.of("code", VALUE)));
    StatementListener faulty =
        new StatementListener() {
          @Override
          public void onEnd(StatementStats stats, FlatQLException failure) {
            throw new IllegalStateException(stats.toString());
          }
        };
    FlatQL flatql = FlatQL.builder(mock.client()).listener(faulty).build();
    mock.faults().failNext(2, Fault.REJECTED, "_search");
    List<RecordingLog.Line> lines =
        RecordingLog.during(
            () -> {
              flatql.query("SELECT code FROM notes WHERE code = '" + VALUE + "'");
              assertThatThrownBy(() -> flatql.query("SELECT code::INTEGER FROM notes"))
                  .hasMessageContaining(VALUE);
            });
    assertThat(lines).extracting(RecordingLog.Line::level).contains(Level.INFO, Level.WARN);
    assertThat(lines)
        .filteredOn(line -> line.text().contains(VALUE))
        .isNotEmpty()
        .allMatch(line -> line.level() == Level.DEBUG);
  }
}
