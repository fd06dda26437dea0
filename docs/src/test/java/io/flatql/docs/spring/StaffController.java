package io.flatql.docs.spring;

import io.flatql.FlatQL;
import io.flatql.FlatQLException;
import io.flatql.Page;
import java.util.List;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class StaffController {
  private final FlatQL flatql;

  StaffController(FlatQL flatql) {
    this.flatql = flatql;
  }

  record Member(String name, String tier) {}

  @GetMapping("/members")
  List<Member> members(@RequestParam("company") String company) {
    String sql =
        """
        SELECT e.name, p.tier
        FROM employees e LEFT JOIN plans p ON p.id = e.plan_id
        WHERE e.company = ? ORDER BY e.name""";
    return flatql.query(sql, company).rows(Member.class);
  }

  @GetMapping("/employees")
  Page employees(@RequestParam("page") int page) {
    return flatql.from("employees").select("name", "company").orderBy("name").page(page, 3);
  }

  @ExceptionHandler
  ProblemDetail failed(FlatQLException failure) {
    return ProblemDetail.forStatus(
        switch (failure.code()) {
          case INVALID_PARAMETER -> 400;
          case TIMEOUT, CLUSTER_ERROR -> 503;
          default -> 500;
        });
  }
}
