package io.flatql.planner.bind.scope;

import io.flatql.planner.plan.PlanNode;

/** The rows of a FROM clause, or of a part of one, and the names of their columns. */
public record BoundFrom(PlanNode plan, Scope scope) {}
