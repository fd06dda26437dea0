package io.flatql.benchmarks.data;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Logs in the Elastic Common Schema from six kinds of source. Most mapped fields are never written,
 * some fields hold arrays, and a few values are longer than their {@code ignore_above}.
 */
public record Logs(int count) implements Month {
  private static final int UNUSED_FIELDS = 300;
  private static final int IGNORE_ABOVE = 1024;
  private static final String ATTACKER = "203.0.113.7";
  private static final List<String> SERVICES =
      List.of("shop", "checkout", "search", "accounts", "media", "admin");
  private static final List<Integer> STATUSES =
      List.of(200, 200, 200, 200, 200, 304, 404, 301, 204, 401, 500, 400, 502, 503);
  private static final List<Integer> PORTS = List.of(443, 80, 53, 22, 3389, 445, 5432);
  private static final List<String> PATHS = List.of("/", "/search", "/app.js", "/cart", "/thanks");
  private static final List<String> PROCESSES =
      List.of("chrome.exe", "svchost.exe", "OUTLOOK.EXE", "cmd.exe", "PowerShell.exe");

  @Override
  public ObjectNode fields() {
    ObjectNode fields = JsonNodeFactory.instance.objectNode();
    map(fields, "date", "@timestamp event.ingested");
    map(fields, "text", "message");
    map(fields, "ip", "source.ip destination.ip");
    map(
        fields,
        "long",
        "event.duration source.bytes destination.bytes destination.port network.bytes"
            + " http.response.status_code http.response.body.bytes");
    map(
        fields,
        "keyword",
        "tags event.dataset event.outcome host.name service.name user.name session.id trace.id"
            + " network.transport url.path url.query dns.question.name process.name"
            + " process.parent.name log.level error.type");
    IntStream.range(0, UNUSED_FIELDS)
        .forEach(n -> map(fields, "keyword", "unused" + n / 10 + ".field" + n % 10));
    return fields;
  }

  @Override
  public Stream<ObjectNode> day(int day) {
    SplittableRandom random = new SplittableRandom(day);
    int perDay = count / DAYS;
    long step = Duration.ofDays(1).toMillis() / perDay;
    Instant midnight = START.plus(Duration.ofDays(day));
    return IntStream.range(0, perDay)
        .mapToObj(n -> event(midnight.plusMillis(n * step + random.nextLong(step)), random));
  }

  private static ObjectNode event(Instant time, SplittableRandom random) {
    int host = Skew.below(120, 2.5, random);
    ObjectNode event = JsonNodeFactory.instance.objectNode();
    event
        .put("@timestamp", time.toString())
        .put("event.ingested", time.plusMillis(Skew.logNormal(8, 1, random)).toString())
        .put("host.name", "host-" + host);
    ArrayNode tags = event.putArray("tags").add(host % 5 == 0 ? "staging" : "prod");
    Stream.of("eu", "pii", "edge").filter(tag -> random.nextInt(3) == 0).forEach(tags::add);
    int kind = random.nextInt(100);
    if (kind < 55) {
      return request(event, time, random);
    } else if (kind < 67) {
      return login(event, random);
    } else if (kind < 85) {
      return flow(event, host, random);
    } else if (kind < 91) {
      String name = "www.site" + Skew.below(400, 6, random) + ".example";
      return from("zeek.dns", "query A " + name, event).put("dns.question.name", name);
    }
    return kind < 96 ? process(event, random) : application(event, random);
  }

  private static ObjectNode request(ObjectNode event, Instant time, SplittableRandom random) {
    String path = Skew.pick(PATHS, random);
    String client = client(random);
    int status = Skew.pick(STATUSES, random);
    int odd = random.nextInt(5_000);
    if (odd < 2) {
      event.put("url.query", odd == 0 ? "id=1 UNION  SELECT 1" : "x".repeat(IGNORE_ABOVE + 1));
    } else if (path.equals("/search")) {
      event.put("url.query", "q=item" + Skew.below(300, 2.5, random));
    }
    return from("nginx.access", client + " \"GET " + path + " HTTP/1.1\" " + status, event)
        .put("service.name", Skew.pick(SERVICES, random))
        .put("session.id", "s" + time.getEpochSecond() / 600 + "-" + random.nextInt(3))
        .put("trace.id", Long.toHexString(random.nextLong()))
        .put("source.ip", client)
        .put("url.path", path)
        .put("http.response.status_code", status)
        .put("http.response.body.bytes", Skew.logNormal(8, 1.5, random))
        .put("event.duration", Skew.logNormal(18.2, 1, random))
        .put("event.outcome", status < 400 ? "success" : "failure");
  }

  private static ObjectNode login(ObjectNode event, SplittableRandom random) {
    boolean isAttack = random.nextInt(200) == 0;
    String outcome = isAttack || random.nextInt(8) == 0 ? "failure" : "success";
    String user = "user" + Skew.below(300, 2.5, random);
    return from("system.auth", "password " + outcome + " for " + user, event)
        .put("user.name", user)
        .put("source.ip", isAttack ? ATTACKER : client(random))
        .put("event.outcome", outcome);
  }

  private static ObjectNode flow(ObjectNode event, int host, SplittableRandom random) {
    int port = host == 40 ? random.nextInt(1, 1024) : Skew.pick(PORTS, random);
    String network = random.nextInt(10) < 7 ? "198.19.0." : "10.0.0.";
    String remote = network + Skew.below(150, 2.5, random);
    long sent = Skew.logNormal(7, 1.2, random);
    long received = Skew.logNormal(9, 1.2, random);
    return from("firewall.log", "allow " + remote + ":" + port, event)
        .put("source.ip", "10.0.0." + host)
        .put("destination.ip", remote)
        .put("destination.port", port)
        .put("source.bytes", sent)
        .put("destination.bytes", received)
        .put("network.bytes", sent + received)
        .put("network.transport", port == 53 ? "udp" : "tcp");
  }

  private static ObjectNode process(ObjectNode event, SplittableRandom random) {
    String name = random.nextInt(2_000) == 0 ? "Mimikatz.exe" : Skew.pick(PROCESSES, random);
    return from("endpoint.process", "process started: " + name, event)
        .put("process.name", name)
        .put("process.parent.name", Skew.pick(PROCESSES, random));
  }

  private static ObjectNode application(ObjectNode event, SplittableRandom random) {
    String tenant = "t" + Skew.below(20, 2.5, random);
    long took = Skew.logNormal(4, 1, random);
    if (random.nextBoolean()) {
      String json = "{\"msg\": \"done\", \"tenant\": \"" + tenant + "\", \"took\": " + took + "}";
      return from("app.log", json, event)
          .put("log.level", Skew.pick(List.of("INFO", "info", "WARN", "Warn"), random));
    }
    String error = Skew.pick(List.of("IOException", "TimeoutException", "SQLException"), random);
    return from("app.log", "call failed: " + error + " took=" + took + "ms", event)
        .put("log.level", random.nextBoolean() ? "ERROR" : "error")
        .put("error.type", error);
  }

  private static ObjectNode from(String dataset, String message, ObjectNode event) {
    return event.put("event.dataset", dataset).put("message", message);
  }

  private static String client(SplittableRandom random) {
    int client = Skew.below(600, 2.5, random);
    return "198.18." + client % 40 + "." + (1 + client / 40);
  }

  private static void map(ObjectNode fields, String type, String names) {
    for (String name : names.split(" ", -1)) {
      ObjectNode field = fields.putObject(name).put("type", type);
      if (type.equals("keyword")) {
        field.put("ignore_above", IGNORE_ABOVE);
      }
    }
  }
}
