package io.flatql.benchmarks.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/**
 * Answers {@code GET /}, which the test kit's node lacks, and passes all else on. The connector
 * asks it for the version and the nodes, and then reads its rows from those directly.
 */
final class RootProxy implements AutoCloseable {
  private static final int OK = 200;
  private static final String ROOT =
      """
      {"cluster_name": "%s", "cluster_uuid": "local", "tagline": "You Know, for Search",
       "version": {"number": "%s", "build_flavor": "default"}}""";

  private final TestCluster cluster;
  private final HttpServer server;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  RootProxy(TestCluster cluster) throws IOException {
    this.cluster = cluster;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (exchange.getRequestURI().getPath().equals("/")) {
        JsonNode node = cluster.request("GET", "/_nodes/_local");
        String root =
            ROOT.formatted(node.path("cluster_name").asText(), node.findPath("version").asText());
        reply(exchange, OK, root.getBytes(UTF_8));
      } else {
        HttpResponse<byte[]> reply =
            client.send(forwarded(exchange), HttpResponse.BodyHandlers.ofByteArray());
        reply(exchange, reply.statusCode(), reply.body());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private HttpRequest forwarded(HttpExchange exchange) throws IOException {
    return HttpRequest.newBuilder(cluster.url().resolve(exchange.getRequestURI()))
        .header("Content-Type", "application/json")
        .method(
            exchange.getRequestMethod(),
            HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()))
        .build();
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.getResponseHeaders().add("X-Elastic-Product", "Elasticsearch");
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }
}
