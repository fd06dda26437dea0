package io.flatql.testkit;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives JUnit 5 tests the {@linkplain TestCluster#shared() shared cluster}, or its client, as a
 * parameter of a constructor, a test or a life-cycle method.
 *
 * <pre>
 * &#64;ExtendWith(ElasticsearchExtension.class)
 * class OrdersTest {
 *   &#64;Test
 *   void countsOrders(TestCluster cluster) { ... }
 * }
 * </pre>
 */
public final class ElasticsearchExtension implements ParameterResolver {

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == TestCluster.class || type == ElasticsearchClient.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    TestCluster cluster = TestCluster.shared();
    return parameter.getParameter().getType() == TestCluster.class ? cluster : cluster.client();
  }
}
