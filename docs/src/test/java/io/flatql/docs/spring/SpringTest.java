package io.flatql.docs.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;

import co.elastic.clients.elasticsearch.ElasticsearchClient;
import io.flatql.testkit.mock.MockElasticsearch;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;

/** Runs the classes that the manual's page on Spring shows. */
class SpringTest {
  @Test
  void theControllerAnswersInJson() throws Exception {
    MockElasticsearch mock = new MockElasticsearch();
    try (var context = new AnnotationConfigApplicationContext()) {
      mock.load(
          "plans",
          """
          {"id": 1, "tier": "gold"}""");
      mock.load(
          "employees",
          """
          {"name": "Lucy", "company": "UK", "plan_id": 1}""",
          """
          {"name": "John", "company": "UK"}""");
      context.registerBean(ElasticsearchClient.class, mock::client);
      context.register(FlatQLConfiguration.class, StaffController.class);
      context.refresh();
      MockMvc web = MockMvcBuilders.standaloneSetup(context.getBean(StaffController.class)).build();

      assertThat(reply(web, "/members?company=UK").getContentAsString())
          .isEqualTo(
              """
              [{"name":"John","tier":null},{"name":"Lucy","tier":"gold"}]""");
      assertThat(reply(web, "/employees?page=1").getContentAsString())
          .contains(
              "\"total\":2",
              """
              [{"name":"John","company":"UK"},{"name":"Lucy","company":"UK"}]""");
      assertThat(reply(web, "/employees?page=0").getStatus()).isEqualTo(400);
    }
  }

  private static MockHttpServletResponse reply(MockMvc web, String path) throws Exception {
    return web.perform(get(path)).andReturn().getResponse();
  }
}
