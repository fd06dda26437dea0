package io.flatql.planner.bind;

import io.flatql.planner.plan.PlanNode;

/** The rows of a FROM clause, or of a part of one, and the names of their columns. */
record BoundFrom(PlanNode plan, Scope scope) {}
