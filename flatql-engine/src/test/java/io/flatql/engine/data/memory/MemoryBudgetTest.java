package io.flatql.engine.data.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.data.context.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long MEGABYTE = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(96 * MEGABYTE);

  @Test
  void greedyHoldersLeaveRoomForLaterOnesAndForWhatIsNeeded() {
    List<Long> held = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Reservation reservation = newAccount().reserve("sort");
      while (reservation.tryGrow(1024)) {
        assertThat(budget.used()).isLessThan(budget.limit());
      }
      held.add(reservation.size());
    }
    assertThat(held.get(0)).isEqualTo(64 * MEGABYTE);
    assertThat(held).allMatch(size -> size > 0);
    newAccount().reserve("scan").grow(budget.limit() / 16);
  }

  @Test
  void refusalNamesTheOwnerAndTheOption() {
    assertThatThrownBy(() -> newAccount().reserve("sort").grow(97 * MEGABYTE))
        .hasMessageContainingAll("sort", "96 MB", "memoryLimit");
    assertThat(budget.used()).isZero();
  }

  @Test
  void closedAccountGivesEverythingBackOnce() {
    newAccount().reserve("other").grow(MEGABYTE);
    MemoryAccount account = newAccount();
    Reservation reservation = account.reserve("sort");
    reservation.grow(MEGABYTE);
    account.close();
    reservation.close();
    assertThat(reservation.tryGrow(1)).isFalse();
    assertThat(budget.used()).isEqualTo(MEGABYTE);
    assertThat(budget.peak()).isEqualTo(2 * MEGABYTE);
  }

  @Test
  void whatIsNeededIsWaitedForWhileAnotherStatementHasIt() {
    MemoryAccount other = newAccount();
    other.reserve("sort").grow(90 * MEGABYTE);
    // The check runs only after a wait.
    newAccount(other::close).reserve("aggregate").grow(50 * MEGABYTE);
    assertThat(budget.used()).isEqualTo(50 * MEGABYTE);
  }

  @Test
  void aWaitEndsWithTheStatement() {
    newAccount().reserve("sort").grow(90 * MEGABYTE);
    Cancellation cancellation = new Cancellation(Duration.ofMillis(120));
    Reservation waiting = newAccount(cancellation::check).reserve("aggregate");
    assertThatThrownBy(() -> waiting.grow(50 * MEGABYTE)).hasMessageContaining("time-out");
  }

  @Test
  void aStatementDoesNotWaitForItself() {
    AtomicInteger checks = new AtomicInteger();
    MemoryAccount account = newAccount(checks::incrementAndGet);
    account.reserve("sort").grow(90 * MEGABYTE);
    assertThatThrownBy(() -> account.nested().reserve("aggregate").grow(50 * MEGABYTE))
        .hasMessageContaining("memoryLimit");
    assertThat(checks).hasValue(0);
  }

  @Test
  void ofTwoStatementsThatWaitForEachOtherOneGoesOn() {
    List<MemoryAccount> accounts = List.of(newAccount(), newAccount());
    accounts.forEach(account -> account.reserve("sort").grow(40 * MEGABYTE));
    List<CompletableFuture<Boolean>> outcomes = new ArrayList<>();
    for (MemoryAccount account : accounts) {
      outcomes.add(
          CompletableFuture.supplyAsync(
              () -> {
                try (account) {
                  return account.reserve("result").tryGrowNeeded(30 * MEGABYTE);
                }
              },
              task -> new Thread(task).start()));
    }
    assertThat(outcomes).extracting(CompletableFuture::join).containsExactlyInAnyOrder(true, false);
  }

  private MemoryAccount newAccount() {
    return newAccount(() -> {});
  }

  private MemoryAccount newAccount(Runnable checkpoint) {
    return new MemoryAccount(StatementMemory.unqueued(budget), checkpoint);
  }
}
