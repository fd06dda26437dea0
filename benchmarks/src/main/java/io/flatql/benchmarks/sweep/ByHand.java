package io.flatql.benchmarks.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.benchmarks.measure.Digest;
import io.flatql.planner.collect.Items;
import io.flatql.testkit.TestCluster;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/**
 * The cheapest requests that fetch what a statement reads. Their replies are received and dropped,
 * so they are a floor that no program reaches.
 */
final class ByHand {
  private static final int PAGE_ROWS = 10_000;
  private static final int IN_FLIGHT = 4;
  private static final Set<String> ONLY_IN_SOURCE =
      Set.of("address", "message", "tags", "items", "labels", "buyer", "lines", "place");

  private record Request(String path, String body) {}

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final TestCluster cluster;
  private final Site site;

  ByHand(TestCluster cluster, Site site) {
    this.cluster = cluster;
    this.site = site;
  }

  Callable<Digest> fetching(Feature feature) {
    List<Request> requests = new ArrayList<>();
    for (String table : feature.tables()) {
      String search = feature.search();
      requests.addAll(search == null ? pages(feature, table) : List.of(search(table, search)));
    }
    return () -> send(requests);
  }

  private List<Request> pages(Feature feature, String table) {
    JsonNode fields =
        cluster.request("GET", "/" + site.index(table) + "/_mapping").findPath("properties");
    List<String> read =
        fields.properties().stream().map(Map.Entry::getKey).filter(feature::reads).toList();
    boolean isColumnar =
        site.rows(table) > PAGE_ROWS
            && !feature.reads("_source")
            && Collections.disjoint(read, ONLY_IN_SOURCE);
    List<Request> pages = new ArrayList<>();
    for (int from = 0; from < site.rows(table); from += PAGE_ROWS) {
      String range =
          "{\"range\":{\"%s\":{\"gte\":%d,\"lt\":%d}}}"
              .formatted(Site.key(table), from, from + PAGE_ROWS);
      pages.add(isColumnar ? columns(table, fields, read, range) : hits(table, read, range));
    }
    return pages;
  }

  private Request columns(String table, JsonNode fields, List<String> read, String filter) {
    // Arrow output has no nanosecond dates.
    String conversion = read.contains("exact") ? " | EVAL exact = TO_LONG(exact)" : "";
    List<String> kept =
        Items.map(
            read, (String name) -> fields.path(name).has("fields") ? name + ".keyword" : name);
    return new Request(
        "/_query?format=arrow",
        "{\"query\":\"FROM %s%s | KEEP %s | LIMIT %d\",\"filter\":%s}"
            .formatted(site.index(table), conversion, String.join(",", kept), PAGE_ROWS, filter));
  }

  /** With no field named, the hits are whole documents. */
  private Request hits(String table, List<String> read, String filter) {
    return search(
        table,
        "{\"size\":%d,\"sort\":\"_doc\",\"track_total_hits\":false,\"_source\":%s,\"query\":%s}"
            .formatted(PAGE_ROWS, Items.map(read, (String name) -> '"' + name + '"'), filter));
  }

  private Request search(String table, String body) {
    return new Request("/" + site.index(table) + "/_search", body);
  }

  private Digest send(List<Request> requests) throws InterruptedException {
    Semaphore places = new Semaphore(IN_FLIGHT);
    List<CompletableFuture<HttpResponse<Void>>> replies = new ArrayList<>();
    for (Request request : requests) {
      places.acquire();
      replies.add(
          http.sendAsync(
                  HttpRequest.newBuilder(cluster.url().resolve(request.path()))
                      .header("Content-Type", "application/json")
                      .POST(HttpRequest.BodyPublishers.ofString(request.body()))
                      .build(),
                  HttpResponse.BodyHandlers.discarding())
              .whenComplete((reply, failure) -> places.release()));
    }
    if (replies.stream().anyMatch(reply -> reply.join().statusCode() != 200)) {
      throw new IllegalStateException("The cluster refused " + requests.get(0));
    }
    return new Digest();
  }
}
