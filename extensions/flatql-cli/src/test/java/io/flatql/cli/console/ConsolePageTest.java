package io.flatql.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ALT;
import static org.openqa.selenium.Keys.ARROW_RIGHT;
import static org.openqa.selenium.Keys.CONTROL;
import static org.openqa.selenium.Keys.END;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;
import static org.openqa.selenium.Keys.chord;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flatql.FlatQL;
import io.flatql.cli.session.Script;
import io.flatql.cli.session.Session;
import io.flatql.testkit.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsolePageTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @TempDir static Path downloads;
  private static Browser browser;
  private static ConsoleServer console;

  @BeforeAll
  static void start() {
    browser = new Browser(downloads);
    TestCluster cluster = TestCluster.shared();
    cluster.deleteIndex("page_shops");
    cluster.deleteIndex("page_sales");
    cluster.load(
        "page_shops",
        List.of(
            Map.of("id", 1, "name", MARKUP, "<b>bold</b>", 1), Map.of("id", 2, "name", "plain")));
    cluster.load(
        "page_sales",
        IntStream.range(0, 20_000).mapToObj(i -> Map.of("shop", i % 1000, "amount", i)).toList());
    Session session = new Session(FlatQL.connect(cluster.client()), Map.of(), Map.of(), null);
    console = ConsoleServer.start(session, "cluster", Script.of("-- The answer\nSELECT 6 * 7;"), 0);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
      console.close();
      TestCluster.shared().deleteIndex("page_shops");
      TestCluster.shared().deleteIndex("page_sales");
    }
  }

  @BeforeEach
  void open() throws InterruptedException {
    browser.driver.get("about:blank");
    browser.driver.get(console.address().toString());
    browser.await("#tables", "page_shops");
  }

  @Test
  void markupInCellsNamesAndErrorsStaysText() throws InterruptedException {
    run("SELECT name, \"<b>bold</b>\" FROM page_shops WHERE name = '" + MARKUP + "'");
    assertThat(browser.await("#results", MARKUP)).contains("<b>bold</b>");
    assertNoMarkup();
    for (String tab : List.of("chart", "dsl", "plan")) {
      browser.find("#tab-" + tab).click();
      browser.await("#" + tab, MARKUP);
      assertNoMarkup();
    }
    browser.find("#filter").sendKeys("page_sh");
    browser.find("summary").sendKeys(ENTER);
    browser.await("#tables", "<b>bold</b>");
    run("SELECT \"" + MARKUP + "\"");
    browser.await("#error", MARKUP);
    assertNoMarkup();
  }

  @Test
  void withoutTheTokenThePageGetsNothing() throws InterruptedException {
    assertThat(browser.driver.getCurrentUrl()).doesNotContain("#");
    browser.driver.executeScript("sessionStorage.clear()");
    browser.driver.navigate().refresh();

    run("FROM page_shops");

    browser.await("#status", "Failed");
    browser.await("#error", "token");
    assertThat(browser.find("nav").getText()).doesNotContain("page_shops");
    assertThat(browser.count("[role=gridcell]")).isZero();
  }

  @Test
  void anErrorIsMarkedAtItsPlace() throws InterruptedException {
    run("SELECT 1;\nSELECT id,\n  nome FROM page_shops");

    browser.await("#error", "line 3, column 3");
    assertThat(browser.find("#painted mark").getText()).isEqualTo("nome");
  }

  @Test
  void aLongResultKeepsFewRowsInThePageAndDownloadsWhole() throws InterruptedException {
    run("SELECT 9007199254740993 + i AS n FROM range(100000) t(i)");
    browser.await("#status", "100,000 rows in");

    browser.find(".grid").sendKeys(END);
    browser.await("#current-cell", "9007199254840992");
    assertThat(browser.count("[role=row]")).isLessThan(50);

    browser.find("[data-download=csv]").sendKeys(ENTER);
    Path file = downloads.resolve("result.csv");
    browser.awaitThat(() -> file.toFile().length() > 0);
    assertThat(file).content().startsWith("n\n9007199254740993\n").hasLineCount(100_001);
  }

  @Test
  void aResultTooLongForThePageSaysSo() throws InterruptedException {
    run("FROM range(1000000)");

    browser.await("#results", "more than these 250,000 rows");
  }

  @Test
  void theTabsShowAJoinsRequestsAndPlanByKeyboard() throws Exception {
    run(
        "SELECT h.name, a.amount FROM page_shops h JOIN page_sales a ON a.shop = h.id WHERE reverse(h.name) <> 'x'");
    browser.await("#status", "40 rows in");

    browser.press(chord(ALT, "3"));
    browser.await("#dsl", "was filtered to the 2 join keys");
    assertThat(browser.await(".chips", "page_sales a")).contains("page_shops h", "40 rows");
    browser.find(".chips button:last-child").sendKeys(ENTER);
    JsonNode shown = new ObjectMapper().readTree(browser.await(".request pre", "terms"));
    assertThat(shown.findValue("terms").get("shop"))
        .extracting(JsonNode::asInt)
        .containsExactlyInAnyOrder(1, 2);
    browser.find("#tab-dsl").sendKeys(ARROW_RIGHT);
    assertThat(browser.await("#plan", "not pushed"))
        .containsIgnoringCase("join")
        .contains("reverse", "read page_sales a");
  }

  @Test
  void timesAreDrawnAsLinesAndLabelsAsBars() throws InterruptedException {
    browser.press(chord(ALT, "2"));

    run(
        "SELECT DATE '2026-03-01' + (i // 2)::INT AS day, 'k' || i % 2 AS kind, i AS n FROM range(8) t(i)");
    browser.await("#chart", "n by day");
    assertThat(browser.count("#chart path")).isEqualTo(2);

    run("SELECT 'k' || i AS kind, i - 1 AS n FROM range(3) t(i)");
    browser.await("#chart", "k2");
    assertThat(browser.count("#chart .bar")).isEqualTo(3);
  }

  @Test
  void escapeCancelsAndAnExampleRunsAfterwards() throws InterruptedException {
    run("SELECT sum(i % 7) FROM range(1000000000000) t(i)");
    browser.await("#status", "Running");

    browser.press(ESCAPE);

    browser.await("#status", "Cancelled");
    browser.find("#examples button").sendKeys(ENTER);
    browser.await("#results", "42");
  }

  private static void run(String sql) {
    browser.find("#sql").clear();
    browser.find("#sql").sendKeys(sql, chord(CONTROL, ENTER));
  }

  private static void assertNoMarkup() {
    assertThat(browser.count("main img, nav img, nav b")).isZero();
  }
}
