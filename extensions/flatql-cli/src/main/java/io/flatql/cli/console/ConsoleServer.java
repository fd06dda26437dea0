package io.flatql.cli.console;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.flatql.FlatQLException;
import io.flatql.cli.session.Script;
import io.flatql.cli.session.Session;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the console's page and its calls on loopback, until it is closed. */
public final class ConsoleServer implements AutoCloseable {
  private static final String API = "/api/";
  private static final int CLEAN_UP_SECONDS = 5;
  private static final Pattern PAGE_FILE = Pattern.compile("[a-z-]+\\.(html|css|js|svg)");
  private static final Map<String, String> MEDIA_TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  /**
   * The page loads nothing from elsewhere, and the browser refuses to parse any string as markup.
   */
  private static final String CONTENT_POLICY =
      "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AccessGuard guard;
  private final ConsoleApi api;

  private ConsoleServer(HttpServer server, ConsoleApi api) {
    this.server = server;
    this.api = api;
    guard = new AccessGuard(server.getAddress().getPort());
  }

  /**
   * Starts a console. The caller closes it.
   *
   * @param cluster the address that the page shows, which holds no credentials
   * @param examples statements that the page offers, each under its first comment
   * @param port 0 for any that is free
   */
  public static ConsoleServer start(Session session, String cluster, Script examples, int port) {
    HttpServer server;
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
    } catch (IOException | IllegalArgumentException failure) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_PARAMETER,
          "Cannot listen on port " + port + ": " + failure.getMessage());
    }
    ConsoleServer console = new ConsoleServer(server, new ConsoleApi(session, cluster, examples));
    server.createContext("/", console::handle);
    server.setExecutor(console.threads);
    server.start();
    return console;
  }

  /** The page's address. The token is in the fragment, which a browser sends to no server. */
  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/#" + guard.token());
  }

  /** Stops serving, and lets the running statements end. */
  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    try {
      threads.awaitTermination(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
  }

  /** After an exception the exchange stays open, so that the browser sees a broken reply. */
  private void handle(HttpExchange exchange) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Security-Policy", CONTENT_POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cache-Control", "no-store");
    ConsoleCall call = new ConsoleCall(exchange);
    String path = exchange.getRequestURI().getPath();
    if (!guard.isFromOwnPage(exchange.getRequestHeaders())) {
      call.refuse(403, "The console answers only its own page");
    } else if (!path.startsWith(API)) {
      sendPageFile(path.equals("/") ? "index.html" : path.substring(1), call);
    } else if (guard.hasToken(exchange.getRequestHeaders())) {
      api.answer(path.substring(API.length()), call);
    } else {
      call.refuse(401, "Open the whole address that flatql ui printed. It ends in a token.");
    }
    exchange.close();
  }

  private static void sendPageFile(String name, ConsoleCall call) throws IOException {
    Matcher file = PAGE_FILE.matcher(name);
    try (InputStream content =
        file.matches() ? ConsoleServer.class.getResourceAsStream(name) : null) {
      if (content == null) {
        call.refuse(404, "There is no such file");
      } else {
        content.transferTo(call.begin(200, Objects.requireNonNull(MEDIA_TYPES.get(file.group(1)))));
      }
    }
  }
}
