package io.flatql;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.testkit.TestCluster;
import io.flatql.testkit.fault.Fault;
import io.flatql.testkit.fault.FaultProxy;

/** A way to the test cluster on which ES|QL is forbidden, so that other strategies do its work. */
final class WithoutEsql implements AutoCloseable {
  private final TestCluster cluster;
  private final FaultProxy proxy;

  WithoutEsql(TestCluster cluster) {
    this.cluster = cluster;
    this.proxy = FaultProxy.to(cluster.url());
    proxy.faults().failNext(Integer.MAX_VALUE, Fault.FORBIDDEN, "_query");
  }

  ElasticsearchClient newClient() {
    return cluster.newClient(proxy.url());
  }

  @Override
  public void close() {
    proxy.close();
  }
}
