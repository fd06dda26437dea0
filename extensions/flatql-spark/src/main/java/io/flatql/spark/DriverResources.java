package io.flatql.spark;

import io.flatql.FlatQL;
import io.flatql.Splits;
import io.flatql.connect.ClusterConnection;
import io.flatql.connect.ConnectionSettings;
import java.lang.ref.Cleaner;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.util.QueryExecutionListener;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The clients and the open splits of a session. Spark never tells a source that a scan is over. A
 * write's splits are closed when it ends. Those that can run again, as after {@code collect}, are
 * closed when they become unreachable or the application ends.
 */
final class DriverResources extends SparkListener implements QueryExecutionListener {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Map<SparkSession, DriverResources> SESSIONS = new WeakHashMap<>();

  /** The actions that run a plan of their own, which nothing can run again. */
  private static final Set<String> ONE_OFF_ACTIONS = Set.of("count", "head", "tail", "isEmpty");

  /** Weak, because the cleaner holds each one until it has run. */
  private final Set<Cleaner.Cleanable> open = Collections.newSetFromMap(new WeakHashMap<>());

  private final Map<ConnectionSettings, ClusterConnection> connections = new HashMap<>();

  private DriverResources() {}

  static synchronized DriverResources of(SparkSession spark) {
    return SESSIONS.computeIfAbsent(
        spark,
        session -> {
          DriverResources resources = new DriverResources();
          session.listenerManager().register(resources);
          session.sparkContext().addSparkListener(resources);
          return resources;
        });
  }

  /** One instance per cluster, so that the session's queries share its schema cache. */
  synchronized FlatQL flatql(ConnectionSettings settings) {
    return connections.computeIfAbsent(settings, ClusterConnection::open).flatql();
  }

  /** Keeps the splits open for as long as their user is reachable. */
  synchronized Cleaner.Cleanable hold(Object user, Splits splits) {
    Cleaner.Cleanable release = CLEANER.register(user, splits::close);
    open.add(release);
    return release;
  }

  @Override
  public void onSuccess(String action, QueryExecution execution, long nanos) {
    closeIfOneOff(action, execution);
  }

  @Override
  public void onFailure(String action, QueryExecution execution, Exception failure) {
    closeIfOneOff(action, execution);
  }

  @Override
  public synchronized void onApplicationEnd(SparkListenerApplicationEnd end) {
    open.forEach(Cleaner.Cleanable::clean);
    connections.values().forEach(ClusterConnection::close);
  }

  private static void closeIfOneOff(String action, QueryExecution execution) {
    if (!(execution.logical() instanceof Command) && !ONE_OFF_ACTIONS.contains(action)) {
      return;
    }
    for (LogicalPlan leaf :
        CollectionConverters.asJava(execution.optimizedPlan().collectLeaves())) {
      if (leaf instanceof DataSourceV2ScanRelation read
          && read.scan() instanceof StatementScan scan) {
        scan.close();
      }
    }
  }
}
