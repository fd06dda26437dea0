/**
 * Faults for a cluster to suffer. A test says which requests go wrong and how; a loopback proxy or
 * the mocked client carries that out.
 */
@NullMarked
package io.flatql.testkit.fault;

import org.jspecify.annotations.NullMarked;
