package io.flatql.es.snapshot;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.client.Reply;
import java.io.IOException;
import java.time.Duration;

/** One point in time in the cluster. Its id changes when a shard moves. Thread-safe. */
public final class PointInTime {
  /** The field of a search's reply that has the current id. */
  static final String ID_FIELD = "pit_id";

  private volatile String id;

  /** A point in time that is open already. */
  public PointInTime(String id) {
    this.id = id;
  }

  public String id() {
    return id;
  }

  /** Makes a search read at this point in time, and keep it alive for that long. */
  void pin(ObjectNode search, Duration keepAlive) {
    search.putObject("pit").put("id", id).put("keep_alive", text(keepAlive));
  }

  /** Takes the id from a search's reply, whose first field it is. */
  void follow(Reply reply) {
    try (JsonParser parser = reply.peek()) {
      parser.nextToken();
      if (ID_FIELD.equals(parser.nextFieldName())) {
        String latest = parser.nextTextValue();
        id = latest == null ? id : latest;
      }
    } catch (IOException ignored) {
      // The reader of the reply reports it.
    }
  }

  static String text(Duration keepAlive) {
    long millis = Math.max(1, keepAlive.toMillis());
    return millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
  }
}
