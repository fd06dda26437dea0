package io.flatql.es.client;

import static io.flatql.es.client.Impatient.COUNT;
import static io.flatql.es.client.Impatient.OPEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.es.client.RequestScheduler.Sender;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RequestSchedulerTest {
  private static final Request PAGE = COUNT.asPage(0);
  private static final int MOST_PAGES = 5;

  private final RequestScheduler scheduler = new RequestScheduler();
  private final List<String> started = new ArrayList<>();
  private final List<CompletableFuture<Void>> running = new ArrayList<>();

  @Test
  void aStatementsOwnNextRequestNeverWaits() {
    submit(newSender(), PAGE, "report", 100);
    assertThat(started).hasSize(MOST_PAGES);

    for (int i = 0; i < 300; i++) {
      submit(newSender(), COUNT, "lookup", 2);
      submit(newSender(), PAGE, "another report", 2);
    }

    assertThat(started).filteredOn("lookup"::equals).hasSize(600);
    assertThat(started).filteredOn("another report"::equals).hasSize(300);
  }

  @Test
  void theUpkeepOfPointsInTimeNeverWaits() {
    Sender sender = newSender();
    submit(sender, PAGE, "page", 100);
    submit(sender, COUNT, "count", 100);
    submit(sender, OPEN, "upkeep", 100);

    assertThat(started).filteredOn("count"::equals).hasSize(RequestScheduler.MOST_SMALL_REQUESTS);
    assertThat(started).filteredOn("upkeep"::equals).hasSize(100);
  }

  @Test
  void aFurtherPageGoesToTheStatementWithFewestInFlight() {
    submit(newSender(), PAGE, "first", 100);
    submit(newSender(), PAGE, "second", 100);
    started.clear();

    for (int i = 0; i < 4; i++) {
      running.get(i).complete(null);
    }

    assertThat(started).containsExactly("second", "first", "second");
  }

  @Test
  void drainsALongQueueOfInstantWorkWithoutRecursing() {
    Sender sender = newSender();
    submit(sender, PAGE, "blocking", MOST_PAGES);
    AtomicInteger done = new AtomicInteger();
    for (int i = 0; i < 100_000; i++) {
      sender.submit(PAGE, () -> CompletableFuture.completedFuture(done.incrementAndGet()));
    }

    running.get(0).complete(null);

    assertThat(done).hasValue(100_000);
  }

  private Sender newSender() {
    return scheduler.newSender(MOST_PAGES);
  }

  private void submit(Sender sender, Request request, String name, int count) {
    for (int i = 0; i < count; i++) {
      sender.submit(
          request,
          () -> {
            CompletableFuture<Void> work = new CompletableFuture<>();
            started.add(name);
            running.add(work);
            return work;
          });
    }
  }
}
