package io.flatql.es.client;

import co.elastic.clients.transport.Transport;
import co.elastic.clients.transport.TransportOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The caches of all clients that the cluster cannot tell apart: those on one transport whose
 * options differ only in headers for tracing. Any other header may change who the user is, to the
 * cluster or to a proxy, and so gives the client caches of its own. Thread-safe.
 */
final class SharedState {
  private static final int MOST_USERS_OF_A_TRANSPORT = 64;
  private static final Pattern TRACING_HEADER =
      Pattern.compile(
          "x-opaque-id|(elastic-apm-)?traceparent|tracestate|b3|x-b3-.*|uber-trace-id"
              + "|(x-)?(request|correlation|trace)-id|x-amzn-trace-id|x-cloud-trace-context"
              + "|x-datadog-(trace-id|parent-id|sampling-priority)");

  private static final Map<Transport, Map<User, SharedState>> BY_TRANSPORT = new WeakHashMap<>();

  private record User(List<Map.Entry<String, String>> headers, Map<String, String> parameters) {}

  private final Map<Class<?>, Object> values = new ConcurrentHashMap<>();

  private SharedState() {}

  static synchronized SharedState of(Transport transport, TransportOptions options) {
    List<Map.Entry<String, String>> headers =
        options.headers().stream()
            .map(header -> Map.entry(header.getKey().toLowerCase(Locale.ROOT), header.getValue()))
            .filter(header -> !TRACING_HEADER.matcher(header.getKey()).matches())
            .sorted(Map.Entry.comparingByKey())
            .toList();
    Map<User, SharedState> users =
        BY_TRANSPORT.computeIfAbsent(transport, key -> new LinkedHashMap<>(16, 0.75f, true));
    SharedState state =
        users.computeIfAbsent(
            new User(headers, Map.copyOf(options.queryParameters())), key -> new SharedState());
    if (users.size() > MOST_USERS_OF_A_TRANSPORT) {
      users.remove(users.keySet().iterator().next());
    }
    return state;
  }

  <T> T get(Class<T> type, Supplier<T> factory) {
    return type.cast(values.computeIfAbsent(type, key -> factory.get()));
  }
}
