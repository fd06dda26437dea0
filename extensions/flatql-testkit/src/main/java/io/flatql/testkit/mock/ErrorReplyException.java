package io.flatql.testkit.mock;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** An error that the mock answers with. */
final class ErrorReplyException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int BAD_REQUEST = 400;
  private static final int NOT_FOUND = 404;
  private static final String ADVICE =
      "; test this against a real node, with TestCluster from flatql-testkit";

  private final int status;
  private final transient ObjectNode error;

  private ErrorReplyException(int status, String type, String reason) {
    super(reason);
    this.status = status;
    this.error = Json.object().put("type", type).put("reason", reason);
  }

  static ErrorReplyException invalid(String reason) {
    return new ErrorReplyException(BAD_REQUEST, "illegal_argument_exception", reason);
  }

  static ErrorReplyException unsupported(String what) {
    return new ErrorReplyException(
        BAD_REQUEST,
        "unsupported_operation_exception",
        "The mocked client does not serve " + what + ADVICE);
  }

  /** In the words of a server that lacks the query, from which a client can learn to do without. */
  static ErrorReplyException unknownQuery(String name) {
    return unknown("unknown query [" + name + "]");
  }

  /** The same for an option of a search. */
  static ErrorReplyException unknownOption(String name) {
    return unknown("Unknown key for a START_OBJECT in [" + name + "]");
  }

  private static ErrorReplyException unknown(String reason) {
    return new ErrorReplyException(
        BAD_REQUEST,
        "parsing_exception",
        reason + ". The mocked client does not serve it" + ADVICE);
  }

  static ErrorReplyException noSuchIndex(String name) {
    ErrorReplyException refusal =
        new ErrorReplyException(
            NOT_FOUND, "index_not_found_exception", "no such index [" + name + "]");
    refusal.error.put("index", name);
    return refusal;
  }

  static ErrorReplyException noSuchPointInTime() {
    return new ErrorReplyException(
        NOT_FOUND, "search_context_missing_exception", "No search context found");
  }

  int status() {
    return status;
  }

  ObjectNode toReply() {
    return Json.object().put("status", status).set("error", error);
  }
}
