package io.flatql.engine.data.memory;

import java.util.Random;

/** A budget that refuses reservations at random. */
public final class FlakyBudget extends MemoryBudget {
  private final Random random;
  private final double wantedRefusals;
  private final double neededRefusals;

  /** Takes the shares of {@code tryGrow} calls, and of all reservations, that are refused. */
  public FlakyBudget(long limit, long seed, double wantedRefusals, double neededRefusals) {
    super(limit);
    random = new Random(seed);
    this.wantedRefusals = wantedRefusals;
    this.neededRefusals = neededRefusals;
  }

  @Override
  synchronized boolean takeWanted(long bytes, long held) {
    return random.nextDouble() >= wantedRefusals && super.takeWanted(bytes, held);
  }

  @Override
  synchronized boolean take(long bytes, long roomToLeave) {
    return random.nextDouble() >= neededRefusals && super.take(bytes, roomToLeave);
  }
}
