package io.flatql;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.engine.data.context.ExecutionOptions;
import io.flatql.engine.data.memory.MemoryBudget;
import io.flatql.es.ElasticsearchSource;
import io.flatql.es.column.ColumnDeclarations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link FlatQL} instance. Each has a default that is safe in production.
 *
 * <pre>{@code
 * FlatQL flatql = FlatQL.builder(client)
 *     .memoryLimit(256 << 20)
 *     .timeout(Duration.ofSeconds(30))
 *     .build();
 * }</pre>
 */
public final class FlatQLBuilder {
  private static final long DEFAULT_SPILL_LIMIT = 32L << 30;

  private final ElasticsearchClient client;
  private MemoryBudget memory = MemoryBudget.jvmDefault();
  private @Nullable Path spillFolder = Path.of(System.getProperty("java.io.tmpdir"));
  private long spillLimit = DEFAULT_SPILL_LIMIT;
  private int batchRows = ExecutionOptions.DEFAULT_BATCH_ROWS;
  private int pageRows = ExecutionOptions.DEFAULT_PAGE_ROWS;
  private int parallelReads = ElasticsearchSource.DEFAULT_PARALLEL_READS;
  private boolean pushdown = true;
  private RunSettings settings = RunSettings.DEFAULT;
  private final Map<String, Set<String>> lists = new HashMap<>();
  private final Map<String, Set<String>> scalars = new HashMap<>();

  FlatQLBuilder(ElasticsearchClient client) {
    this.client = client;
  }

  /**
   * Gives the instance's statements a memory budget of their own, in bytes. By default all
   * instances share one, derived from the JVM's limits.
   */
  public FlatQLBuilder memoryLimit(long bytes) {
    memory = new MemoryBudget(RunSettings.positive("memoryLimit", bytes));
    return this;
  }

  /** Where statements write what outgrows the budget: by default {@code java.io.tmpdir}. */
  public FlatQLBuilder spillFolder(Path folder) {
    spillFolder = folder;
    return this;
  }

  /** The most bytes that one statement may spill: by default 32 GB. */
  public FlatQLBuilder spillLimit(long bytes) {
    spillLimit = RunSettings.positive("spillLimit", bytes);
    return this;
  }

  /** Makes a statement that outgrows the budget fail rather than write to disk. */
  public FlatQLBuilder withoutSpilling() {
    spillFolder = null;
    return this;
  }

  /**
   * How long a statement may run. By default {@code query} has 5 minutes, and {@code stream} no
   * limit.
   */
  public FlatQLBuilder timeout(Duration limit) {
    settings = settings.withTimeout(limit);
    return this;
  }

  /**
   * The most rows that a statement may fetch. By default {@code query} has 50 million, and {@code
   * stream} no limit.
   */
  public FlatQLBuilder fetchLimit(long rows) {
    settings = settings.withFetchLimit(rows);
    return this;
  }

  /**
   * Bounds how far large reads go beyond one request each: a statement asks for a further page only
   * while fewer than this many pages are in flight on the client. The default of 5 suits a client's
   * usual 10 connections to a node. With a larger pool, {@code maxParallelReads(16)} reads faster
   * from a distant cluster. A statement's own next request never waits.
   */
  public FlatQLBuilder maxParallelReads(int pages) {
    parallelReads = (int) RunSettings.positive("maxParallelReads", pages);
    return this;
  }

  /** Adds a listener to every statement. */
  public FlatQLBuilder listener(StatementListener listener) {
    settings = settings.with(listener);
    return this;
  }

  /** Declares that columns of a table or pattern hold arrays, whatever a sample shows. */
  public FlatQLBuilder listColumns(String table, String... columns) {
    lists.computeIfAbsent(table, key -> new HashSet<>()).addAll(List.of(columns));
    return this;
  }

  /**
   * Declares that columns of a table or pattern hold one value each. An array in them is then an
   * error.
   */
  public FlatQLBuilder scalarColumns(String table, String... columns) {
    scalars.computeIfAbsent(table, key -> new HashSet<>()).addAll(List.of(columns));
    return this;
  }

  /**
   * With {@code false}, the cluster only returns documents and FlatQL does all else. The answers
   * are the same.
   */
  public FlatQLBuilder pushdown(boolean enabled) {
    pushdown = enabled;
    return this;
  }

  /** Tiny batches let tests meet, on tiny tables, the choices that large tables get. */
  FlatQLBuilder batchRows(int rows) {
    batchRows = rows;
    return this;
  }

  /** For tests: with tiny pages, tiny tables get the plans that large ones would. */
  FlatQLBuilder pageRows(int rows) {
    pageRows = rows;
    return this;
  }

  /** The instance. Building does no I/O. */
  public FlatQL build() {
    ExecutionOptions options =
        new ExecutionOptions(
            memory, batchRows, pageRows, spillFolder, spillLimit, Long.MAX_VALUE, pushdown);
    ColumnDeclarations declared = new ColumnDeclarations(copy(lists), copy(scalars));
    ElasticsearchSource source =
        Failures.translate(() -> ElasticsearchSource.of(client, declared, parallelReads));
    return new FlatQL(new Statements(client, source, options, settings));
  }

  private static Map<String, Set<String>> copy(Map<String, Set<String>> declared) {
    return declared.entrySet().stream()
        .collect(
            Collectors.toUnmodifiableMap(Map.Entry::getKey, table -> Set.copyOf(table.getValue())));
  }
}
