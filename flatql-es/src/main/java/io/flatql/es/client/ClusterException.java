package io.flatql.es.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request that the cluster refused or did not answer, with the facts that callers branch on. */
public final class ClusterException extends QueryException {
  private static final long serialVersionUID = 1L;

  /** What could make the same work succeed. */
  enum Remedy {
    NONE,
    /** Sending it again after a pause. */
    RETRY,
    /** The same, but a wrong address is likelier than a restarting node, so not for long. */
    RECONNECT,
    /** A pause, or better, a smaller request. */
    RETRY_OR_SHRINK,
    /** Only a smaller request. */
    SHRINK
  }

  /** The status, the error types from the outermost inwards, and the index, where known. */
  record Details(int status, Set<String> types, String index, long droppedBytes) {
    Details(int status, Set<String> types, String index) {
      this(status, types, index, 0);
    }
  }

  private final transient Details details;
  private final Remedy remedy;

  ClusterException(
      ErrorCode code, String reason, Details details, Remedy remedy, @Nullable Throwable cause) {
    super(code, reason, cause);
    this.details = details;
    this.remedy = remedy;
  }

  /**
   * The failure that an {@code error} object describes, such as that of one item of a multi-search
   * or of one shard. The target is blamed if the error names no index.
   */
  public static ClusterException of(int status, JsonNode error, String target) {
    return new ErrorReply(status, error, target).toException();
  }

  static ClusterException dropped(Request request, long bytes) {
    return new ClusterException(
        ErrorCode.MEMORY_LIMIT,
        "A reply of %d MB does not fit the memory budget; raise memoryLimit".formatted(bytes >> 20),
        new Details(0, Set.of(), request.target(), bytes),
        Remedy.SHRINK,
        null);
  }

  /** The same failure, with the table named if the request and the error name no index. */
  public ClusterException whileReading(String table) {
    if (!index().isEmpty()) {
      return this;
    }
    Details named = new Details(status(), details.types(), table, droppedBytes());
    return new ClusterException(
        code(), "Reading " + table + " failed. " + getMessage(), named, remedy, this);
  }

  /** Whether the point in time that the request read is gone. */
  public boolean isPointInTimeLost() {
    return ErrorReply.isPointInTimeLost(details.types());
  }

  /** The length of the reply, if it was dropped for being too long, or else 0. */
  public long droppedBytes() {
    return details.droppedBytes();
  }

  /** The HTTP status, or 0 if no reply came. */
  public int status() {
    return details.status();
  }

  /** Whether the error or any of its causes has the type, such as {@code parsing_exception}. */
  public boolean hasType(String type) {
    return details.types().contains(type);
  }

  /** The index that the error names, else the request's target, which may be empty. */
  public String index() {
    return details.index();
  }

  /** Whether asking for less may succeed: a circuit breaker, too many buckets or bytes. */
  public boolean isTooLarge() {
    return remedy == Remedy.SHRINK || remedy == Remedy.RETRY_OR_SHRINK;
  }

  /** Whether the same request may succeed later. */
  public boolean isTransient() {
    return remedy != Remedy.NONE && remedy != Remedy.SHRINK;
  }

  Remedy remedy() {
    return remedy;
  }
}
