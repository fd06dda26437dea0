package io.flatql.es.check;

import io.flatql.es.catalog.TableSchema;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The last reply that was found to describe some tables, so that an equal one need not be parsed.
 * Thread-safe.
 */
final class AcceptedDescriptions {
  private static final int MOST = 256;

  private final Map<List<TableSchema>, byte[]> replies = new LinkedHashMap<>(16, 0.75f, true);

  synchronized boolean contains(List<TableSchema> tables, byte[] reply) {
    return Arrays.equals(replies.get(tables), reply);
  }

  synchronized void add(List<TableSchema> tables, byte[] reply) {
    replies.put(tables, reply);
    if (replies.size() > MOST) {
      replies.remove(replies.keySet().iterator().next());
    }
  }
}
