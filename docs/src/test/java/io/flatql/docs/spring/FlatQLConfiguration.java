package io.flatql.docs.spring;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.FlatQL;
import java.time.Duration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
class FlatQLConfiguration {
  @Bean
  FlatQL flatql(ElasticsearchClient client) {
    return FlatQL.builder(client).timeout(Duration.ofSeconds(10)).fetchLimit(1_000_000).build();
  }
}
