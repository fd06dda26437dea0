package io.flatql.es.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.flatql.es.client.ClusterException.Details;
import io.flatql.es.client.ClusterException.Remedy;
import io.flatql.planner.error.ErrorCode;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns an error that Elasticsearch or a proxy sent into a failure that names the way out. */
final class ErrorReply {
  private static final int UNAUTHORIZED = 401;
  private static final int FORBIDDEN = 403;
  private static final int CONTENT_TOO_LARGE = 413;
  private static final int TOO_MANY_REQUESTS = 429;
  private static final Set<Integer> TRANSIENT_STATUSES = Set.of(TOO_MANY_REQUESTS, 502, 503, 504);
  private static final int LONGEST_REASON = 500;
  private static final Pattern DENIED_ACTION = Pattern.compile("action \\[(\\S+)] is unauthorized");
  private static final Pattern DENIED_INDICES = Pattern.compile("indices \\[([^]]+)]");
  private static final Pattern PRIVILEGES = Pattern.compile("(\\w+) privileges \\[([^]]+)]");

  private final int status;
  private final JsonNode error;
  private final Set<String> types;
  private final String index;

  ErrorReply(int status, JsonNode error, String target) {
    this.status = status;
    this.error = error;
    this.types = new LinkedHashSet<>(error.findValuesAsText("type"));
    this.index = error.findPath("index").asText(target);
  }

  static ClusterException parse(int status, byte[] body, ReplyFormat format, String target) {
    JsonNode error;
    try {
      error = format.mapper().readTree(body).path("error");
    } catch (IOException notFromElasticsearch) {
      error = MissingNode.getInstance();
    }
    return ClusterException.of(status, error, target);
  }

  static boolean isPointInTimeLost(Set<String> types) {
    return types.contains("search_context_missing_exception")
        || types.contains("search_context_missing_nodes_exception");
  }

  ClusterException toException() {
    if (status == UNAUTHORIZED) {
      return failure(
          ErrorCode.ACCESS_DENIED,
          "Elasticsearch did not accept the client's credentials (HTTP 401). Give the client a"
              + " valid API key, or a user name and password");
    }
    if (status == FORBIDDEN && !types.contains("cluster_block_exception")) {
      return failure(ErrorCode.ACCESS_DENIED, missingPrivilege());
    }
    if (types.contains("index_not_found_exception")
        || types.contains("invalid_index_name_exception")) {
      return failure(
          ErrorCode.UNKNOWN_TABLE,
          "Unknown table \"" + index + "\": no index, alias or data stream has that name");
    }
    if (types.contains("query_shard_exception") && rootCause().contains("Failed to parse query")) {
      return failure(
          ErrorCode.INVALID_STATEMENT,
          "The search is not in the syntax of QUERY_STRING" + rootCause());
    }
    String subject = index.isEmpty() ? "a request" : "a request on " + index;
    return failure(
        ErrorCode.CLUSTER_ERROR,
        "Elasticsearch answered " + subject + " with HTTP " + status + rootCause() + advice());
  }

  private ClusterException failure(ErrorCode code, String message) {
    return new ClusterException(code, message, new Details(status, types, index), remedy(), null);
  }

  private Remedy remedy() {
    if (types.contains("circuit_breaking_exception")) {
      return Remedy.RETRY_OR_SHRINK;
    }
    if (status == CONTENT_TOO_LARGE || types.contains("too_many_buckets_exception")) {
      return Remedy.SHRINK;
    }
    if (isPointInTimeLost(types)) {
      return Remedy.NONE;
    }
    return TRANSIENT_STATUSES.contains(status) || types.contains("es_rejected_execution_exception")
        ? Remedy.RETRY
        : Remedy.NONE;
  }

  /** Quotes only parts of the cluster's reason, which also names the user or the API key. */
  private String missingPrivilege() {
    String reason = String.join(" ", error.findValuesAsText("reason"));
    Matcher action = DENIED_ACTION.matcher(reason);
    Matcher indices = DENIED_INDICES.matcher(reason);
    Matcher privileges = PRIVILEGES.matcher(reason);
    String denied = indices.find() ? indices.group(1) : index;
    return "Elasticsearch denied "
        + (action.find() ? action.group(1) : "a request")
        + (denied.isEmpty() ? "" : " on " + denied)
        + " (HTTP 403). "
        + (privileges.find()
            ? "It needs one of the %s privileges [%s]. "
                .formatted(privileges.group(1), privileges.group(2))
            : "")
        + "FlatQL's role needs read and view_index_metadata on every index that it queries";
  }

  private String rootCause() {
    if (error.isTextual()) {
      return ": " + shorten(error.asText());
    }
    JsonNode cause = error.path("root_cause").path(0);
    if (cause.isMissingNode()) {
      cause = error.path("reason").isObject() ? error.path("reason") : error;
      while (cause.has("caused_by")) {
        cause = cause.path("caused_by");
      }
    }
    if (!cause.has("type")) {
      return "";
    }
    // FlatQL never accepts partial results, so the cluster's advice to do so would mislead.
    String reason =
        cause.path("reason").asText("").replaceFirst("\\. Consider using `allow_partial.*", "");
    return ": " + cause.path("type").asText() + (reason.isEmpty() ? "" : ": " + shorten(reason));
  }

  private String advice() {
    if (isPointInTimeLost(types)) {
      return ". The statement's point in time expired, or went with its node or index; run the"
          + " statement again";
    }
    if (types.contains("no_shard_available_action_exception")
        || rootCause().contains("missing shards")) {
      return ". A shard has no live copy; check the health of the index";
    }
    return status == TOO_MANY_REQUESTS ? ". The cluster is overloaded; try again later" : "";
  }

  private static String shorten(String text) {
    return text.length() > LONGEST_REASON ? text.substring(0, LONGEST_REASON) + " ..." : text;
  }
}
