package io.flatql;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one place where the internal exception becomes the public one. */
final class Failures {
  private Failures() {}

  static void run(Runnable work) {
    translate(
        () -> {
          work.run();
          return work;
        });
  }

  static <T extends @Nullable Object> T translate(Supplier<T> work) {
    try {
      return work.get();
    } catch (FlatQLException alreadyPublic) {
      throw alreadyPublic;
    } catch (QueryException failure) {
      throw new FlatQLException(failure);
    } catch (StackOverflowError tooDeep) {
      throw new FlatQLException(
          FlatQLException.Code.LIMIT_EXCEEDED,
          "The statement is nested too deeply for this thread's stack");
    } catch (OutOfMemoryError exhausted) {
      throw new FlatQLException(
          new QueryException(
              ErrorCode.MEMORY_LIMIT,
              "The JVM ran out of memory: a single value of the statement is too large for the heap,"
                  + " or the application has left less than memoryLimit free",
              exhausted));
    } catch (RuntimeException bug) {
      throw new FlatQLException(
          new QueryException(ErrorCode.INTERNAL_ERROR, "FlatQL failed unexpectedly: " + bug, bug));
    }
  }
}
