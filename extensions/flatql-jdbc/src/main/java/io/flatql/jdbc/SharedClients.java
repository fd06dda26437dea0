package io.flatql.jdbc;

import io.flatql.FlatQL;
import io.flatql.connect.ClusterConnection;
import io.flatql.connect.ConnectionSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * One client for all open connections with equal settings, so that a pool has one set of sockets,
 * one schema cache and one limit on requests in flight.
 */
final class SharedClients {
  private record Use(ClusterConnection cluster, int connections) {}

  private final Map<ConnectionSettings, Use> uses = new HashMap<>();

  synchronized FlatQL acquire(ConnectionSettings settings) {
    return uses.compute(
            settings,
            (key, use) ->
                use == null
                    ? new Use(ClusterConnection.open(key), 1)
                    : new Use(use.cluster(), use.connections() + 1))
        .cluster()
        .flatql();
  }

  synchronized void release(ConnectionSettings settings) {
    Use use = Objects.requireNonNull(uses.remove(settings));
    if (use.connections() == 1) {
      use.cluster().close();
    } else {
      uses.put(settings, new Use(use.cluster(), use.connections() - 1));
    }
  }
}
