package io.flatql.testkit.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpException;
import org.apache.http.HttpMessage;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.HttpVersion;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.impl.DefaultBHttpClientConnection;
import org.apache.http.impl.DefaultBHttpServerConnection;
import org.apache.http.message.BasicHttpEntityEnclosingRequest;
import org.apache.http.message.BasicHttpResponse;
import org.apache.http.util.EntityUtils;
import org.jspecify.annotations.Nullable;

/**
 * A plain HTTP proxy on loopback, in front of one node, that fails the requests its {@link
 * #faults()} choose and counts the rest.
 *
 * <pre>{@code
 * try (FaultProxy proxy = FaultProxy.to(cluster.url())) {
 *   proxy.faults().failRandomly(0.1, 42);
 *   ElasticsearchClient client = cluster.newClient(proxy.url());
 * }
 * }</pre>
 */
public final class FaultProxy implements AutoCloseable {
  private static final int BUFFER_BYTES = 16 << 10;
  private static final int BACKLOG = 256;

  private final URI target;
  private final ServerSocket listener;
  private final Faults faults = new Faults();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicLong replyBytes = new AtomicLong();
  private volatile @Nullable Runnable interlude;
  private volatile UnaryOperator<byte[]> alteration = UnaryOperator.identity();

  private FaultProxy(URI target) throws IOException {
    this.target = target;
    this.listener = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
  }

  /** Starts a proxy on a free port. The caller closes it. */
  public static FaultProxy to(URI target) {
    try {
      FaultProxy proxy = new FaultProxy(target);
      inBackground(proxy::accept);
      return proxy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The address to give to a client. */
  public URI url() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  /** What goes wrong. */
  public Faults faults() {
    return faults;
  }

  /**
   * Runs an action, such as a write to the cluster, before each request is passed on. Requests then
   * go one at a time, so none overlaps the action.
   */
  public void beforeEachRequest(Runnable action) {
    interlude = action;
  }

  /** Changes the body of every reply of the node from now on. */
  public void alterReplies(UnaryOperator<byte[]> change) {
    alteration = change;
  }

  /** How many requests have arrived, including those that failed or are held. */
  public int requests() {
    return requests.get();
  }

  /** The size of all the bodies that the node has sent. */
  public long replyBytes() {
    return replyBytes.get();
  }

  @Override
  public void close() {
    try {
      listener.close();
      for (Socket socket : sockets) {
        socket.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      faults.heal();
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        sockets.add(socket);
        inBackground(() -> serve(socket));
      }
    } catch (IOException closed) {
      // Closing the listener is how this thread is stopped.
    }
  }

  private void serve(Socket socket) {
    try (socket;
        DefaultBHttpClientConnection node = new DefaultBHttpClientConnection(BUFFER_BYTES)) {
      socket.setTcpNoDelay(true);
      DefaultBHttpServerConnection client = new DefaultBHttpServerConnection(BUFFER_BYTES);
      client.bind(socket);
      while (true) {
        HttpEntityEnclosingRequest request = receive(client);
        requests.incrementAndGet();
        Fault fault = faults.decide(request.getRequestLine().getUri()).join().orElse(null);
        if (fault == Fault.RESET || socket.isClosed()) {
          socket.setSoLinger(true, 0);
          return;
        }
        HttpResponse reply = answerInTurn(request, fault, node);
        client.sendResponseHeader(reply);
        if (fault == Fault.TRUNCATED) {
          byte[] whole = EntityUtils.toByteArray(reply.getEntity());
          client.flush();
          socket.getOutputStream().write(Arrays.copyOf(whole, whole.length / 2));
          return;
        }
        client.sendResponseEntity(reply);
        client.flush();
      }
    } catch (IOException | HttpException ended) {
      // One side has gone, and closing both connections tells the other.
    } finally {
      sockets.remove(socket);
    }
  }

  private static HttpEntityEnclosingRequest receive(DefaultBHttpServerConnection client)
      throws IOException, HttpException {
    HttpRequest header = client.receiveRequestHeader();
    HttpEntityEnclosingRequest request =
        new BasicHttpEntityEnclosingRequest(header.getRequestLine());
    request.setHeaders(header.getAllHeaders());
    if (!request.containsHeader("Content-Length") && !request.containsHeader("Transfer-Encoding")) {
      request.setHeader("Content-Length", "0");
    }
    client.receiveRequestEntity(request);
    request.setEntity(sized(request, EntityUtils.toByteArray(request.getEntity())));
    return request;
  }

  private HttpResponse answerInTurn(
      HttpEntityEnclosingRequest request, @Nullable Fault fault, DefaultBHttpClientConnection node)
      throws IOException, HttpException {
    Runnable action = interlude;
    if (action == null) {
      return answer(request, fault, node);
    }
    synchronized (this) {
      action.run();
      return answer(request, fault, node);
    }
  }

  private HttpResponse answer(
      HttpEntityEnclosingRequest request, @Nullable Fault fault, DefaultBHttpClientConnection node)
      throws IOException, HttpException {
    if (fault != null && fault.status() > 0) {
      HttpResponse reply =
          new BasicHttpResponse(HttpVersion.HTTP_1_1, fault.status(), fault.name());
      reply.setHeader("Content-Type", fault.contentType());
      reply.setEntity(sized(reply, fault.body().getBytes(UTF_8)));
      return reply;
    }
    if (!node.isOpen()) {
      Socket socket = new Socket(InetAddress.getAllByName(target.getHost())[0], target.getPort());
      socket.setTcpNoDelay(true);
      node.bind(socket);
    }
    node.sendRequestHeader(request);
    node.sendRequestEntity(request);
    node.flush();
    HttpResponse reply = node.receiveResponseHeader();
    byte[] body = new byte[0];
    if (!request.getRequestLine().getMethod().equals("HEAD")) {
      node.receiveResponseEntity(reply);
      body = EntityUtils.toByteArray(reply.getEntity());
    }
    replyBytes.addAndGet(body.length);
    reply.setEntity(sized(reply, alteration.apply(body)));
    return reply;
  }

  private static ByteArrayEntity sized(HttpMessage message, byte[] body) {
    message.removeHeaders("Transfer-Encoding");
    message.setHeader("Content-Length", Integer.toString(body.length));
    return new ByteArrayEntity(body);
  }

  private static void inBackground(Runnable task) {
    Thread thread = new Thread(task, "flatql-fault-proxy");
    thread.setDaemon(true);
    thread.start();
  }
}
