package io.flatql.benchmarks.peers;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.elasticsearch.core.search.Hit;
import co.elastic.clients.elasticsearch.core.search.ResponseBody;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.benchmarks.measure.Digest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * The large join as applications write it today: sliced scrolls through the typed client, and a
 * map.
 */
final class TypedScroll {
  private static final int SLICES = 2;
  private static final int PAGE = 10_000;

  private final ElasticsearchClient client;

  private TypedScroll(ElasticsearchClient client) {
    this.client = client;
  }

  static Contender contender(ElasticsearchClient client) {
    TypedScroll scroll = new TypedScroll(client);
    return new Contender(
        "sliced scroll",
        workload ->
            workload.name().equals(Workload.JOIN_ALL)
                ? Optional.of(run -> scroll.join())
                : Optional.empty());
  }

  private Digest join() {
    Map<Object, Object> names = new ConcurrentHashMap<>();
    readAll(
        "customers",
        List.of("customer_id", "name"),
        (customer, digest) -> names.put(customer.path("customer_id"), customer.path("name")));
    return readAll(
        "orders",
        List.of("order_id", "customer_id", "amount"),
        (order, digest) -> {
          digest.add(order.path("order_id"));
          digest.add(order.path("amount"));
          digest.add(names.get(order.path("customer_id")));
        });
  }

  private Digest readAll(String index, List<String> fields, BiConsumer<ObjectNode, Digest> reader) {
    Digest all = new Digest();
    IntStream.range(0, SLICES)
        .parallel()
        .mapToObj(slice -> readSlice(index, fields, slice, reader))
        .toList()
        .forEach(all::addAll);
    return all;
  }

  private Digest readSlice(
      String index, List<String> fields, int slice, BiConsumer<ObjectNode, Digest> reader) {
    Digest digest = new Digest();
    try {
      ResponseBody<ObjectNode> page =
          client.search(
              search ->
                  search
                      .index(index)
                      .size(PAGE)
                      .scroll(time -> time.time("1m"))
                      .slice(part -> part.id(String.valueOf(slice)).max(SLICES))
                      .sort(order -> order.doc(doc -> doc))
                      .source(source -> source.filter(filter -> filter.includes(fields))),
              ObjectNode.class);
      while (true) {
        String scrollId = page.scrollId();
        if (page.hits().hits().isEmpty()) {
          client.clearScroll(clear -> clear.scrollId(scrollId));
          return digest;
        }
        page.hits().hits().stream()
            .map(Hit::source)
            .forEach(document -> reader.accept(document, digest));
        page =
            client.scroll(
                next -> next.scrollId(scrollId).scroll(time -> time.time("1m")), ObjectNode.class);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
