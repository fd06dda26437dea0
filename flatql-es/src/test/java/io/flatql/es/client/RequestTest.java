package io.flatql.es.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestTest {
  @Test
  void aNameCannotLeaveItsSegment() {
    assertThat(Request.to(Api.SEARCH, "a/_delete_by_query?q=* #é+%2F,logs-*").path())
        .isEqualTo("/a%2F_delete_by_query%3Fq%3D*%20%23%C3%A9%2B%252F,logs-*/_search");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", ".", "..", "_template", "_scripts"})
  void refusesANameThatWouldSelectAnotherEndpoint(String name) {
    assertThatThrownBy(() -> Request.to(Api.SEARCH, name))
        .isInstanceOfSatisfying(
            QueryException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.UNKNOWN_TABLE));
  }

  @Test
  void printsAsAConsoleLine() {
    assertThat(Request.to(Api.OPEN_POINT_IN_TIME, "a").withParameter("keep_alive", "1m"))
        .hasToString("POST /a/_pit?keep_alive=1m");
    assertThat(Request.to(Api.RESOLVE_INDEX, "a*")).hasToString("GET /_resolve/index/a*");
    assertThat(Request.to(Api.GET_INDEX, "a")).hasToString("GET /a");
    assertThat(Request.to(Api.SEARCH)).hasToString("POST /_search");
  }
}
