package io.flatql.testkit.data;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.testkit.TestCluster;
import org.junit.jupiter.api.Test;

class TpchTest {
  @Test
  void loadsTheStandardRows() {
    TestCluster cluster = TestCluster.shared();
    GeneratedTable orders =
        Tpch.tables(0.001).stream()
            .filter(table -> table.name().equals("orders"))
            .findFirst()
            .orElseThrow();

    orders.named("kit_tpch").loadInto(cluster, orders.definition(2));

    JsonNode hits =
        cluster.request("POST", "/kit_tpch/_search", "{\"sort\": \"o_orderkey\"}").path("hits");
    assertThat(hits.at("/total/value").asInt()).isEqualTo(1_500);
    assertThat(hits.at("/hits/0/_source").toString())
        .contains(
            "\"o_orderkey\":1,", "\"o_orderdate\":\"1996-01-02\"", "\"o_orderpriority\":\"5-LOW\"");
  }
}
