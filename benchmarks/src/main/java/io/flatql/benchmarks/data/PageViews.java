package io.flatql.benchmarks.data;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Page views with skewed URLs, users and search phrases. As in web analytics exports, a missing
 * value is an empty string or 0.
 *
 * @param isPadded whether unindexed headers bring each document from about 550 bytes to 1 kB
 */
public record PageViews(int count, boolean isPadded) implements Month {
  private static final int SITES = 2_000;
  private static final int REGIONS = 3_000;
  private static final List<String> WORDS =
      List.of(
          ("cheap best new used red winter garden kitchen phone laptop camera bicycle jacket shoes "
                  + "table lamp recipe weather tickets hotel review manual repair sale delivery "
                  + "Berlin Zürich москва 東京 maps")
              .split(" "));
  private static final List<String> BROWSERS =
      List.of("Chrome", "Safari", "Firefox", "Edge", "Opera", "Samsung", "Vivaldi");
  private static final List<Integer> WIDTHS = List.of(1920, 1366, 390, 1536, 412, 1440, 2560, 768);

  @Override
  public ObjectNode fields() {
    ObjectNode fields = JsonNodeFactory.instance.objectNode();
    map(fields, "date", "viewed_at");
    map(fields, "long", "view_id", "user_id", "client_ip");
    map(fields, "integer", "site_id", "region_id", "load_ms", "quantity");
    map(fields, "short", "engine_id", "ad_id", "width", "is_refresh");
    map(fields, "double", "price");
    map(fields, "keyword", "url", "referrer", "title", "phrase", "phone", "browser");
    fields.putObject("headers").put("type", "keyword").put("index", false).put("doc_values", false);
    return fields;
  }

  @Override
  public Stream<ObjectNode> day(int day) {
    SplittableRandom random = new SplittableRandom(day);
    return IntStream.range(firstOf(day), firstOf(day + 1)).mapToObj(view -> view(view, random));
  }

  /** The {@code user_id} of a user, the most active of whom has rank 0. */
  private static long userId(int rank) {
    return 1_000_000_000_000L + rank * 7_919L;
  }

  private int firstOf(int day) {
    return Math.toIntExact(((long) count * day + DAYS - 1) / DAYS);
  }

  private ObjectNode view(int number, SplittableRandom random) {
    long millis =
        (long) ((number + random.nextDouble()) / count * Duration.ofDays(DAYS).toMillis());
    int user = Skew.below(count / 4 + 1, 3, random);
    int page = Skew.below(count / 2 + 1, 5, random);
    SplittableRandom ofUser = new SplittableRandom(user);
    boolean isSearch = random.nextInt(7) == 0;
    ObjectNode view = JsonNodeFactory.instance.objectNode();
    view.put("viewed_at", START.plusMillis(millis).toString())
        .put("view_id", random.nextLong(Long.MAX_VALUE))
        .put("user_id", userId(user))
        .put("client_ip", ofUser.nextLong(1L << 32) + random.nextInt(2))
        .put("region_id", Skew.below(REGIONS, 4, ofUser))
        .put("width", Skew.pick(WIDTHS, ofUser))
        .put("browser", Skew.pick(BROWSERS, ofUser))
        .put("phone", ofUser.nextInt(10) == 0 ? "model-" + Skew.below(150, 3, ofUser) : "")
        .put("site_id", site(page))
        .put("url", url(page))
        .put("title", words(page / 2, 6))
        .put("referrer", random.nextInt(4) == 0 ? "" : url(Skew.below(count / 2 + 1, 5, random)))
        .put("phrase", isSearch ? words(Skew.below(count / 8 + 1, 3, random), 4) : "")
        .put("engine_id", isSearch ? 1 + Skew.below(40, 4, random) : 0)
        .put("ad_id", random.nextInt(50) == 0 ? 1 + Skew.below(18, 2, random) : 0)
        .put("is_refresh", random.nextInt(12) == 0 ? 1 : 0)
        .put("load_ms", Skew.logNormal(6, 1, random))
        .put("price", random.nextInt(100, 50_000) / 100.0)
        .put("quantity", 1 + Skew.below(10, 3, random));
    return isPadded ? view.put("headers", words(random.nextInt(), 70)) : view;
  }

  private static int site(int page) {
    return Skew.below(SITES, 4, new SplittableRandom(page));
  }

  private static String url(int page) {
    return "https://www.site"
        + site(page)
        + ".example/"
        + words(page, 4).replace(' ', '/')
        + "?id="
        + page;
  }

  private static String words(int seed, int count) {
    return new SplittableRandom(~seed)
        .ints(count, 0, WORDS.size())
        .mapToObj(WORDS::get)
        .collect(Collectors.joining(" "));
  }

  private static void map(ObjectNode fields, String type, String... names) {
    Stream.of(names).forEach(name -> fields.putObject(name).put("type", type));
  }
}
