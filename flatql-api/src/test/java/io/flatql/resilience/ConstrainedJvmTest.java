package io.flatql.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.RowStream;
import io.flatql.testkit.TestCluster;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * FlatQL in JVMs that are short of heap, deny Arrow, or unload it. The long form is {@code
 * -Dflatql.crowd=500}.
 */
class ConstrainedJvmTest {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String URL = CLUSTER.url().toString();

  @BeforeAll
  static void load() {
    Crowd.load(CLUSTER);
  }

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void manyStatementsAtOnceInASmallHeapGiveWhatTheyGiveAlone() throws Exception {
    int count = Integer.getInteger("flatql.crowd", 45);

    String output =
        ChildJvm.run(
            List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError"), Crowd.class, URL, "" + count);

    assertThat(output).doesNotContain("WRONG").contains("The client counts 10000");
    assertThat(output.lines().filter("right"::equals)).hasSize(count);
  }

  @Test
  void longStatementsThatWaitForTheirTurnHoldNoTrees() throws Exception {
    String output =
        ChildJvm.run(List.of("-Xmx96m", "-XX:+ExitOnOutOfMemoryError"), LongLists.class, URL);
    assertThat(output).contains("counted: 360");
  }

  @Test
  void withoutUnsafeReadsUseHitsAndWhatNeedsArrowIsRefused() throws Exception {
    String output = ChildJvm.run(List.of("--limit-modules", "java.se"), WithoutArrow.class, URL);

    assertThat(output)
        .contains("read: 10000", "stored: 4000000", "spill: UNSUPPORTED", "arrow: UNSUPPORTED");
  }

  @Test
  void closingEverythingLetsTheClassLoaderGo() throws Exception {
    assertThat(ChildJvm.run(List.of("-XX:SoftRefLRUPolicyMSPerMB=0"), Redeployment.class, URL))
        .contains("collected");
  }

  /** Starts 40 statements at once, whose trees together are larger than the heap. */
  static final class LongLists {
    private LongLists() {}

    public static void main(String[] arguments) throws Exception {
      String sql =
          "SELECT count(*) FROM range(9) t(i) WHERE i IN ("
              + "0,1,2,3,4,5,6,7,8,9,".repeat(3_000)
              + "0)";
      try (ElasticsearchClient client = ChildJvm.client(arguments[0])) {
        FlatQL flatql = FlatQL.connect(client);
        List<CompletableFuture<Long>> counts =
            Stream.generate(
                    () ->
                        CompletableFuture.supplyAsync(
                            () -> flatql.query(sql).one().getLong(0),
                            task -> new Thread(task).start()))
                .limit(40)
                .toList();
        System.out.println("counted: " + counts.stream().mapToLong(CompletableFuture::join).sum());
      }
    }
  }

  static final class WithoutArrow {
    private WithoutArrow() {}

    public static void main(String[] arguments) throws Exception {
      try (ElasticsearchClient client = ChildJvm.client(arguments[0])) {
        FlatQL flatql = FlatQL.connect(client);
        FlatQL tight = FlatQL.builder(client).memoryLimit(2 << 20).build();
        String twice =
            "WITH t AS (FROM range(2000000)) SELECT count(range) FROM (FROM t UNION ALL FROM t)";
        print("read", () -> tight.query("SELECT id FROM crowd_notes").rows().size());
        print("stored", () -> flatql.query(twice).one().getLong(0));
        print("spill", () -> tight.stream("FROM range(2000000) ORDER BY -range").rows().count());
        print("arrow", () -> flatql.stream("SELECT 1").writeArrow(OutputStream.nullOutputStream()));
      }
    }

    private static void print(String name, Callable<Object> work) throws Exception {
      try {
        System.out.println(name + ": " + work.call());
      } catch (FlatQLException failure) {
        System.out.println(name + ": " + failure.code());
      }
    }
  }

  /** Runs an application in a class loader of its own, as a servlet container does. */
  static final class Redeployment {
    private Redeployment() {}

    public static void main(String[] arguments) throws Exception {
      WeakReference<ClassLoader> loader = deploy(arguments[0]);
      for (int i = 0; i < 150 && loader.get() != null; i++) {
        System.gc();
        Thread.sleep(200);
      }
      System.out.println(loader.get() == null ? "collected" : "still there");
    }

    private static WeakReference<ClassLoader> deploy(String url) throws Exception {
      List<URL> path = new ArrayList<>();
      List<URL> container = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        // The HTTP library serialises an object, whose class the JDK may then keep.
        (entry.matches(".*(httpcomponents|commons-logging|commons-codec).*") ? container : path)
            .add(Path.of(entry).toUri().toURL());
      }
      ClassLoader parent =
          new URLClassLoader(container.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
      try (URLClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), parent)) {
        var run = loader.loadClass(Application.class.getName()).getMethod("run", String.class);
        FutureTask<Object> task = new FutureTask<>(() -> run.invoke(null, url));
        Thread thread = new Thread(task);
        thread.setContextClassLoader(loader);
        thread.start();
        task.get();
        return new WeakReference<>(loader);
      }
    }
  }

  public static final class Application {
    private Application() {}

    /** Starts the timers of a time-out and of a point in time, and closes everything. */
    public static void run(String url) throws IOException {
      try (ElasticsearchClient client = ChildJvm.client(url);
          FlatQL flatql =
              FlatQL.builder(client).memoryLimit(8 << 20).timeout(Duration.ofHours(1)).build();
          RowStream rows = flatql.stream("SELECT upper(note) FROM crowd_notes")) {
        rows.iterator().next();
      }
    }
  }
}
