package io.flatql.es.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class GateTest {
  private final Gate gate = new Gate();
  private final List<String> started = new ArrayList<>();
  private final List<CompletableFuture<Void>> running = new ArrayList<>();

  @Test
  void keepsTheLastPlaceForAStatementThatHasNone() {
    submit(gate.newLane(), "large", 100);
    assertThat(started).hasSize(Gate.PLACES - 1);

    submit(gate.newLane(), "small", 1);
    submit(gate.newLane(), "later", 1);

    assertThat(started).hasSize(Gate.PLACES).endsWith("small");
  }

  @Test
  void givesAFreePlaceToTheStatementWithFewestInFlight() {
    submit(gate.newLane(), "large", 100);
    submit(gate.newLane(), "second", 100);
    started.clear();

    for (int i = 0; i < 3; i++) {
      running.get(i).complete(null);
    }

    assertThat(started).containsExactly("second", "large");
  }

  @Test
  void drainsALongQueueOfInstantWorkWithoutRecursing() {
    Gate.Lane lane = gate.newLane();
    submit(lane, "blocking", Gate.PLACES - 1);
    AtomicInteger done = new AtomicInteger();
    for (int i = 0; i < 100_000; i++) {
      lane.submit(() -> CompletableFuture.completedFuture(done.incrementAndGet()));
    }

    running.get(0).complete(null);

    assertThat(done).hasValue(100_000);
  }

  private void submit(Gate.Lane lane, String name, int count) {
    for (int i = 0; i < count; i++) {
      lane.submit(
          () -> {
            CompletableFuture<Void> work = new CompletableFuture<>();
            started.add(name);
            running.add(work);
            return work;
          });
    }
  }
}
