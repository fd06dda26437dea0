package io.flatql.engine.adaptive.strategy;

import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.stage.Staged;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A strategy's answer for a node: a plan, or a refusal with its reason. */
public sealed interface Decision {
  record Planned(PhysicalPlan plan) implements Decision {}

  /** The reason is what the explain says if the work stays in the engine; it may be empty. */
  record Refused(String reason) implements Decision {}

  static Staged<Decision> of(PhysicalPlan plan) {
    return Staged.done(new Planned(plan));
  }

  static Staged<Decision> of(Staged<PhysicalPlan> plan) {
    return plan.map(Planned::new);
  }

  /** The node is not of the strategy's kind. */
  static Staged<Decision> pass() {
    return decline("");
  }

  static Staged<Decision> decline(String reason) {
    return Staged.done(new Refused(reason));
  }

  /** The same decision, with more steps over its plan if it has one. */
  default Decision map(UnaryOperator<PhysicalPlan> above) {
    return this instanceof Planned planned ? new Planned(above.apply(planned.plan())) : this;
  }

  /** This decision if it has a plan, and otherwise the other one. */
  default Staged<Decision> or(Supplier<Staged<Decision>> other) {
    return this instanceof Planned ? Staged.done(this) : other.get();
  }
}
