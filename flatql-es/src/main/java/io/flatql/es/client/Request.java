package io.flatql.es.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.flatql.engine.trace.RequestPurpose;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One immutable request to the cluster. Each {@code with} method returns a changed copy. */
public final class Request {
  private static final long NOT_SHRINKABLE = -1;
  private static final long NOT_A_PAGE = -1;

  private final Api api;
  private final String target;
  private final String subject;
  private final Map<String, String> parameters;
  private final JsonNode body;
  private final ReplyFormat format;
  private final long replyLimit;
  private final RequestPurpose purpose;
  private final @Nullable String alias;
  private final long reservedBytes;

  private Request(
      Api api,
      String target,
      String subject,
      Map<String, String> parameters,
      JsonNode body,
      ReplyFormat format,
      long replyLimit,
      RequestPurpose purpose,
      @Nullable String alias,
      long reservedBytes) {
    this.api = api;
    this.target = target;
    this.subject = subject;
    this.parameters = parameters;
    this.body = body;
    this.format = format;
    this.replyLimit = replyLimit;
    this.purpose = purpose;
    this.alias = alias;
    this.reservedBytes = reservedBytes;
  }

  /** A request that names no index in its path, such as a search of a point in time. */
  public static Request to(Api api) {
    return new Request(
        api,
        "",
        "",
        Map.of(),
        MissingNode.getInstance(),
        ReplyFormat.JSON,
        NOT_SHRINKABLE,
        api.usualPurpose(),
        null,
        NOT_A_PAGE);
  }

  /**
   * A request about an index, alias, data stream or pattern, or several joined by commas.
   *
   * @throws QueryException if no index can have that name
   */
  public static Request to(Api api, String target) {
    // However they are encoded, these would select another endpoint, such as /_template/_search.
    boolean reserved = target.startsWith("_") && !target.equals("_all");
    if (reserved || target.isBlank() || target.equals(".") || target.equals("..")) {
      throw new QueryException(
          ErrorCode.UNKNOWN_TABLE, "Unknown table \"" + target + "\": no index can have that name");
    }
    return new Request(
        api,
        target,
        "",
        Map.of(),
        MissingNode.getInstance(),
        ReplyFormat.JSON,
        NOT_SHRINKABLE,
        api.usualPurpose(),
        null,
        NOT_A_PAGE);
  }

  public Request withParameter(String name, Object value) {
    Map<String, String> changed = new LinkedHashMap<>(parameters);
    changed.put(name, value.toString());
    return new Request(
        api,
        target,
        subject,
        Collections.unmodifiableMap(changed),
        body,
        format,
        replyLimit,
        purpose,
        alias,
        reservedBytes);
  }

  /** The same request, about other indices. */
  public Request withTarget(String indices) {
    return new Request(
        api, indices, subject, parameters, body, format, replyLimit, purpose, alias, reservedBytes);
  }

  /** Sets the last part of the path, for an endpoint that has one. */
  public Request withSubject(String names) {
    return new Request(
        api, target, names, parameters, body, format, replyLimit, purpose, alias, reservedBytes);
  }

  /** Sets the body, which is not copied: it is read when the request is sent. */
  public Request withBody(JsonNode tree) {
    return new Request(
        api, target, subject, parameters, tree, format, replyLimit, purpose, alias, reservedBytes);
  }

  /** Asks for a format. {@link Reply#format()} tells which one came. */
  public Request withFormat(ReplyFormat wanted) {
    Request named = wanted == ReplyFormat.ARROW ? withParameter("format", "arrow") : this;
    return new Request(
        api,
        target,
        subject,
        named.parameters,
        body,
        wanted,
        replyLimit,
        purpose,
        alias,
        reservedBytes);
  }

  /**
   * Says that the sender can ask for less. A tripped circuit breaker is then reported to it, after
   * a pause, as {@link ClusterException#isTooLarge()}; otherwise the same request is tried again.
   */
  public Request shrinkable() {
    return shrinkable(Long.MAX_VALUE);
  }

  /** The same, and a reply of more bytes is too large as well. */
  public Request shrinkable(long mostBytes) {
    return new Request(
        api, target, subject, parameters, body, format, mostBytes, purpose, alias, reservedBytes);
  }

  /** Tells the statement's log why this is sent, where the endpoint's usual purpose is not it. */
  public Request withPurpose(RequestPurpose why) {
    return new Request(
        api, target, subject, parameters, body, format, replyLimit, why, alias, reservedBytes);
  }

  /** Tells the statement's log which of its tables this reads. */
  public Request withAlias(String name) {
    return new Request(
        api, target, subject, parameters, body, format, replyLimit, purpose, name, reservedBytes);
  }

  /**
   * Marks a page of a large read, of which only a few are in flight on a connection pool.
   *
   * @param replyBytes the size of reply that the sender has reserved memory for
   */
  public Request asPage(long replyBytes) {
    return new Request(
        api, target, subject, parameters, body, format, replyLimit, purpose, alias, replyBytes);
  }

  boolean isPage() {
    return reservedBytes != NOT_A_PAGE;
  }

  long reservedBytes() {
    return Math.max(0, reservedBytes);
  }

  public RequestPurpose purpose() {
    return purpose;
  }

  @Nullable String alias() {
    return alias;
  }

  public Api api() {
    return api;
  }

  /** The indices as they were named, or an empty string. */
  public String target() {
    return target;
  }

  public String method() {
    return api.method();
  }

  /** The encoded path, without parameters. */
  public String path() {
    return api.path(encode(target)) + (subject.isEmpty() ? "" : "/" + encode(subject));
  }

  public Map<String, String> parameters() {
    return parameters;
  }

  /** The body, or a missing node. */
  public JsonNode body() {
    return body;
  }

  public ReplyFormat format() {
    return format;
  }

  boolean isShrinkable() {
    return replyLimit != NOT_SHRINKABLE;
  }

  /** The most bytes that its reply may have. */
  public long replyLimit() {
    return isShrinkable() ? replyLimit : Long.MAX_VALUE;
  }

  byte[] encodeBody() {
    try {
      return body.isMissingNode() ? new byte[0] : ReplyFormat.JSON.mapper().writeValueAsBytes(body);
    } catch (IOException e) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED, "The conditions are nested too deeply to send", e);
    }
  }

  /** The request line as Kibana's console takes it. It holds none of the body's values. */
  @Override
  public String toString() {
    return method() + " " + pathAndQuery();
  }

  String pathAndQuery() {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    parameters.forEach((name, value) -> query.add(name + "=" + encode(value)));
    return path() + query;
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%2C", ",");
  }
}
