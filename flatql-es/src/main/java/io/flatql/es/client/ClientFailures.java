package io.flatql.es.client;

import co.elastic.clients.transport.TransportException;
import io.flatql.es.client.ClusterException.Details;
import io.flatql.es.client.ClusterException.Remedy;
import io.flatql.planner.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Interprets what the client throws. Clients 8 and 9 sit on different HTTP libraries, and only one
 * is on the class path, so their exceptions are recognised by name.
 */
final class ClientFailures {
  private static final Pattern STATUS_LINE =
      Pattern.compile("status line \\[(?:HTTP/\\S+ )?(\\d{3})");

  private ClientFailures() {}

  static ClusterException interpret(Throwable thrown, Request request) {
    Throwable failure = unwrap(thrown);
    Matcher statusLine = STATUS_LINE.matcher(String.valueOf(failure.getMessage()));
    if (isNamed(failure, "ResponseException") && statusLine.find()) {
      return errorReply(Integer.parseInt(statusLine.group(1)), failure, request);
    }
    String target = request.target();
    // The client refuses a reply without the header that Elasticsearch has sent since 7.14.
    if (String.valueOf(failure.getMessage()).contains("X-Elastic-Product")) {
      return new ClusterException(
          ErrorCode.CLUSTER_ERROR,
          "FlatQL needs Elasticsearch 8.12 or later, but the server is OpenSearch, an Elasticsearch older than 7.14, or behind a proxy that drops the header X-Elastic-Product",
          new Details(0, Set.of(), target),
          Remedy.NONE,
          failure);
    }
    String message =
        "No usable reply from Elasticsearch"
            + (target.isEmpty() ? "" : " for " + target)
            + ": "
            + failure
            + advice(failure);
    Details details = new Details(0, Set.of(), target);
    return new ClusterException(
        ErrorCode.CLUSTER_ERROR, message, details, remedy(failure), failure);
  }

  /** What a dependent future's failure wraps. */
  static Throwable unwrap(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return thrown instanceof CompletionException && cause != null ? cause : thrown;
  }

  private static Remedy remedy(Throwable failure) {
    if (isNamed(failure, "ContentTooLongException")) {
      return Remedy.SHRINK;
    }
    if (failure instanceof ConnectException || isNamed(failure, "ConnectTimeoutException")) {
      return Remedy.RECONNECT;
    }
    // A search that outlasted the socket would only outlast it again, at the cluster's expense.
    boolean hopeless =
        failure instanceof SocketTimeoutException
            || failure instanceof UnknownHostException
            || failure instanceof SSLHandshakeException
            || failure instanceof SSLPeerUnverifiedException
            || failure instanceof TransportException;
    boolean passing = failure instanceof IOException || failure instanceof TimeoutException;
    return passing && !hopeless ? Remedy.RETRY : Remedy.NONE;
  }

  private static String advice(Throwable failure) {
    if (failure instanceof ConnectException || failure instanceof UnknownHostException) {
      return ". Check the client's address, and that the cluster is running";
    }
    if (failure instanceof SSLHandshakeException || failure instanceof SSLPeerUnverifiedException) {
      return ". Check that the client trusts the cluster's certificate";
    }
    return failure instanceof SocketTimeoutException
        ? ". If the cluster is only slow, raise the client's socket time-out"
        : "";
  }

  /**
   * The exception's message holds the body as text, which garbles SMILE; its reply has the bytes.
   */
  private static ClusterException errorReply(int status, Throwable failure, Request request) {
    byte[] body;
    try (InputStream content =
        (InputStream) get(get(get(failure, "getResponse"), "getEntity"), "getContent")) {
      body = content.readAllBytes();
    } catch (ReflectiveOperationException | IOException | RuntimeException noBody) {
      body = new byte[0];
    }
    ReplyFormat format = body.length > 0 && body[0] == '{' ? ReplyFormat.JSON : request.format();
    return ErrorReply.parse(status, body, format, request.target());
  }

  private static Object get(Object owner, String getter) throws ReflectiveOperationException {
    return owner.getClass().getMethod(getter).invoke(owner);
  }

  private static boolean isNamed(Throwable failure, String simpleName) {
    Throwable cause = failure.getCause();
    return failure.getClass().getSimpleName().equals(simpleName)
        || (cause != null && cause.getClass().getSimpleName().equals(simpleName));
  }
}
