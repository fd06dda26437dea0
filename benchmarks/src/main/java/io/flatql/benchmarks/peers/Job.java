package io.flatql.benchmarks.peers;

import io.flatql.benchmarks.measure.Digest;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** A contender's way to answer one workload. The number of a run decides its literals. */
interface Job {
  Digest run(int number) throws Exception;

  /** Runs the job with the next number each time. */
  default Callable<Digest> numberedBy(AtomicInteger counter) {
    return () -> run(counter.incrementAndGet());
  }
}
