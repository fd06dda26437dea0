package io.flatql.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.FlatQL;
import io.flatql.cli.session.Script;
import io.flatql.cli.session.Session;
import io.flatql.testkit.TestCluster;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleServerTest {
  private final ConsoleServer console =
      ConsoleServer.start(
          new Session(FlatQL.connect(TestCluster.shared().client()), Map.of(), Map.of(), null),
          "cluster",
          Script.of(""),
          0);
  private final String host = "Host: " + console.address().getAuthority();
  private final String token = "Authorization: Bearer " + console.address().getFragment();

  @AfterEach
  void stop() {
    console.close();
  }

  @Test
  void aCallNeedsTheTokenAndThePagesOwnHostAndOrigin() throws IOException {
    String sql = "{\"sql\": \"SELECT 6 * 7\"}";

    assertThat(post("/api/run", sql, host, token))
        .startsWith("HTTP/1.1 200")
        .contains("[[\"42\"]]");
    assertThat(post("/api/run", sql, host)).startsWith("HTTP/1.1 401");
    assertThat(post("/api/run", sql, host, token + "0")).startsWith("HTTP/1.1 401");
    assertThat(post("/api/run", sql, "Host: other.example", token)).startsWith("HTTP/1.1 403");
    assertThat(post("/api/run", sql, host, token, "Origin: http://other.example"))
        .startsWith("HTTP/1.1 403");
  }

  @Test
  void onlyThePagesFilesAreServed() throws IOException {
    assertThat(post("/", "", host))
        .startsWith("HTTP/1.1 200")
        .doesNotContain(console.address().getFragment());
    assertThat(post("/ConsoleServer.class", "", host)).startsWith("HTTP/1.1 404");
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "9, 1", "10, 1", "11, 2", "15, 2", "21, 2"})
  void theStatementAtTheCaretRuns(int caret, int value) throws IOException {
    String request = "{\"sql\": \"SELECT 1;\\n\\nSELECT 2;\\n\", \"caret\": " + caret + "}";

    assertThat(post("/api/run", request, host, token)).contains("[[\"" + value + "\"]]");
  }

  @Test
  void aDownloadThatFailsPartOfTheWayNeverEnds() throws IOException {
    String request =
        "{\"format\": \"csv\", \"sql\": \"SELECT (CASE WHEN i < 50000 THEN '1' ELSE 'x' END)::INT FROM range(%d) t(i)\"}";
    String lastChunk = "\r\n0\r\n\r\n";

    assertThat(post("/api/download", request.formatted(50_000), host, token)).endsWith(lastChunk);
    assertThat(post("/api/download", request.formatted(60_000), host, token))
        .startsWith("HTTP/1.1 200")
        .doesNotEndWith(lastChunk);
  }

  /** Java's HTTP clients do not let a caller set Host. */
  private String post(String path, String body, String... headers) throws IOException {
    try (Socket socket = new Socket(console.address().getHost(), console.address().getPort())) {
      String request =
          "POST %s HTTP/1.1\r\n%s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
              .formatted(path, String.join("\r\n", headers), body.length(), body);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
