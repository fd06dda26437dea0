package io.flatql.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long MEGABYTE = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(96 * MEGABYTE);

  @Test
  void greedyHoldersLeaveRoomForLaterOnesAndForWhatIsNeeded() {
    List<Long> held = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Reservation reservation = new Reservation(budget, "sort");
      while (reservation.tryGrow(1024)) {
        assertThat(budget.used()).isLessThan(budget.limit());
      }
      held.add(reservation.size());
    }
    assertThat(held.get(0)).isEqualTo(64 * MEGABYTE);
    assertThat(held).allMatch(size -> size > 0);
    new Reservation(budget, "scan").grow(budget.limit() / 16);
  }

  @Test
  void refusalNamesTheOwnerAndTheOption() {
    assertThatThrownBy(() -> new Reservation(budget, "sort").grow(97 * MEGABYTE))
        .hasMessageContainingAll("sort", "96 MB", "memoryLimit");
    assertThat(budget.used()).isZero();
  }

  @Test
  void closedAccountGivesEverythingBackOnce() {
    new Reservation(budget, "other").grow(MEGABYTE);
    MemoryAccount account = new MemoryAccount(budget);
    Reservation reservation = account.reserve("sort");
    reservation.grow(MEGABYTE);
    account.close();
    reservation.close();
    assertThat(reservation.tryGrow(1)).isFalse();
    assertThat(budget.used()).isEqualTo(MEGABYTE);
    assertThat(budget.peak()).isEqualTo(2 * MEGABYTE);
  }
}
