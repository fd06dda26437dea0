package io.flatql.testkit.fault;

/**
 * A way in which a request can go wrong.
 *
 * <pre>{@code
 * mock.faults().failNext(2, Fault.REJECTED);
 * }</pre>
 */
public enum Fault {
  /** HTTP 429: the search queue is full. */
  REJECTED(429, "es_rejected_execution_exception", "rejected execution, the queue is full"),
  /** HTTP 429: the reply would take too much of the node's memory. */
  CIRCUIT_BREAKER(429, "circuit_breaking_exception", "[parent] Data too large"),
  /** HTTP 502, as a load balancer sends it. */
  BAD_GATEWAY(502, "", "Bad Gateway"),
  /** HTTP 503: the cluster has no master. */
  UNAVAILABLE(503, "master_not_discovered_exception", "no master is known"),
  /** HTTP 504, as a load balancer sends it. */
  GATEWAY_TIMEOUT(504, "", "Gateway Timeout"),
  /** The connection is reset before the request reaches the cluster. */
  RESET(0, "", "Connection reset"),
  /** The cluster does the work, and the connection ends halfway through its reply. */
  TRUNCATED(0, "", "Premature end of the reply"),
  /** HTTP 401. Unlike the faults above, it does not pass. */
  UNAUTHENTICATED(401, "security_exception", "unable to authenticate user [tester]"),
  /** HTTP 403. It does not pass either. */
  FORBIDDEN(
      403,
      "security_exception",
      "action [indices:data/read/search] is unauthorized for user [tester], this action is granted"
          + " by the index privileges [read,all]");

  private final int status;
  private final String type;
  private final String reason;

  Fault(int status, String type, String reason) {
    this.status = status;
    this.type = type;
    this.reason = reason;
  }

  /** The HTTP status, or 0 for a fault of the connection. */
  public int status() {
    return status;
  }

  /** The media type of {@link #body()}. */
  public String contentType() {
    return type.isEmpty() ? "text/plain" : "application/json";
  }

  /** The body of the reply, or what went wrong with the connection. */
  public String body() {
    return type.isEmpty()
        ? reason
        : "{\"error\":{\"type\":\"%s\",\"reason\":\"%s\"},\"status\":%d}"
            .formatted(type, reason, status);
  }

  /** Whether sending the request again is a cure. */
  boolean passes() {
    return this != UNAUTHENTICATED && this != FORBIDDEN;
  }
}
