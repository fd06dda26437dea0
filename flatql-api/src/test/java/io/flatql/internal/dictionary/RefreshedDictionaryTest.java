package io.flatql.internal.dictionary;

import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.HashedDictionary;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Dictionary;
import io.flatql.planner.type.ScalarType;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RefreshedDictionaryTest {
  private final Deque<Runnable> loads = new ArrayDeque<>();
  private long now;
  private boolean clusterIsDown;
  private final RefreshedDictionary dictionary =
      new RefreshedDictionary("plans", this::load, Duration.ofNanos(100), loads::add, () -> now);
  private Dictionary first;

  @BeforeEach
  void loadOnce() {
    CompletableFuture<Dictionary> rows = dictionary.current();
    loads.remove().run();
    first = rows.join();
  }

  @Test
  void youngRowsStartNoLoad() {
    now = 74;
    assertThat(dictionary.current()).isCompletedWithValue(first);
    assertThat(loads).isEmpty();
  }

  @Test
  void ageingRowsAreUsedUntilOneLoadHasReplacedThem() {
    now = 75;
    assertThat(dictionary.current()).isCompletedWithValue(first);
    assertThat(dictionary.current()).isCompletedWithValue(first);
    assertThat(loads).hasSize(1);
    loads.remove().run();
    now = 120;
    assertThat(dictionary.current()).isCompletedWithValueMatching(rows -> !rows.equals(first));
  }

  @Test
  void failedRefreshIsAnErrorOnlyOnceTheRowsAreTooOld() {
    clusterIsDown = true;
    now = 99;
    assertThat(dictionary.current()).isCompletedWithValue(first);
    loads.remove().run();
    assertThat(dictionary.current()).isCompletedWithValue(first);
    now = 100;
    CompletableFuture<Dictionary> tooOld = dictionary.current();
    loads.remove().run();
    assertThat(tooOld).isCompletedExceptionally();

    clusterIsDown = false;
    CompletableFuture<Dictionary> again = dictionary.current();
    loads.remove().run();
    assertThat(again).isCompleted();
  }

  private Dictionary load() {
    if (clusterIsDown) {
      throw new QueryException(ErrorCode.CLUSTER_ERROR, "down");
    }
    return new HashedDictionary("plans", List.of("id"), Batch.empty(List.of(ScalarType.BIGINT)), 0);
  }
}
