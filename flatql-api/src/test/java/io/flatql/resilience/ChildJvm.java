package io.flatql.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import co.elastic.clients.transport.rest_client.RestClientTransport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.http.HttpHost;
import org.elasticsearch.client.RestClient;

/** Runs a program of the tests in a JVM with flags of its own. */
final class ChildJvm {
  private ChildJvm() {}

  /** What the program printed. It must exit normally. */
  static String run(List<String> flags, Class<?> program, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    command.add(program.getName());
    command.addAll(List.of(arguments));
    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      String output = new String(child.getInputStream().readAllBytes(), UTF_8);
      assertThat(child.waitFor()).as(output).isZero();
      return output;
    } finally {
      child.destroyForcibly();
    }
  }

  /** A client with the default settings, for such a program. */
  static ElasticsearchClient client(String url) {
    RestClient http = RestClient.builder(HttpHost.create(url)).build();
    return new ElasticsearchClient(new RestClientTransport(http, new JacksonJsonpMapper()));
  }
}
