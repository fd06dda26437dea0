package io.flatql.engine.expression.scalar;

import static io.flatql.planner.type.IntervalValue.DAYS_PER_MONTH;
import static io.flatql.planner.type.IntervalValue.MICROS_PER_DAY;
import static io.flatql.planner.type.ScalarType.BIGINT;

import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.planner.expression.FunctionHandle;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.IntervalValue;
import org.jspecify.annotations.Nullable;

/** The values of one call of range or generate_series, made as they are read. */
public final class Series {

  private final long stop;
  private final boolean inclusive;
  private final long step;
  private final @Nullable IntervalValue calendarStep;
  private long next;
  private boolean ended;

  /** With a calendar step, the plain step is only its rough length. */
  private Series(
      FunctionHandle function,
      long start,
      long stop,
      long step,
      @Nullable IntervalValue calendarStep) {
    this.next = start;
    this.stop = stop;
    this.inclusive = function.builtIn() == BuiltIn.GENERATE_SERIES;
    this.step = step;
    this.calendarStep = calendarStep;
    this.ended = step == 0;
  }

  /** The series that the function gives for arguments that are not NULL. */
  public static Series of(FunctionHandle function, ArgumentRow arguments) {
    if (arguments.argumentCount() == 1) {
      return new Series(function, 0, arguments.integer(0), 1, null);
    }
    if (arguments.type(0) == BIGINT) {
      return new Series(
          function, arguments.integer(0), arguments.integer(1), arguments.integer(2, 1), null);
    }
    IntervalValue step = arguments.interval(2);
    if ((step.months() > 0 || step.days() > 0 || step.micros() > 0)
        && (step.months() < 0 || step.days() < 0 || step.micros() < 0)) {
      throw FunctionGroup.invalid("The step of " + function.name() + " cannot mix signs");
    }
    double days = (double) step.months() * DAYS_PER_MONTH + step.days();
    long length = (long) (days * MICROS_PER_DAY + step.micros());
    return new Series(function, arguments.micros(0), arguments.micros(1), length, step);
  }

  /** Appends at most so many of the next values, and returns how many. */
  public int read(int most, LongVector.Builder values) {
    int count = 0;
    while (count < most && hasNext()) {
      values.append(next);
      count++;
      try {
        next = calendarStep == null ? Math.addExact(next, step) : Micros.plus(next, calendarStep);
      } catch (ArithmeticException beyondAnyStop) {
        ended = true;
      }
    }
    return count;
  }

  /** Roughly how many values are left. */
  double estimatedSize() {
    return hasNext() ? ((double) stop - (double) next) / step + 1 : 0;
  }

  private boolean hasNext() {
    return !ended && (next == stop ? inclusive : (next < stop) == (step > 0));
  }
}
