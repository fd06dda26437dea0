package io.flatql.engine.operator.window;

import io.flatql.engine.operator.aggregate.fold.Fold;

/**
 * A segment tree in consecutive slots of a fold. Leaf i is node n + i, and node k merges nodes 2k
 * and 2k + 1, so that any range of leaves is a logarithmic number of nodes.
 */
final class FoldTree {
  private final Fold fold;
  private final int firstSlot;
  private final int leaves;
  private final int[] rightNodes = new int[Integer.SIZE];

  /** A tree in twice as many slots as it has leaves. */
  FoldTree(Fold fold, int firstSlot, int leaves) {
    this.fold = fold;
    this.firstSlot = firstSlot;
    this.leaves = leaves;
  }

  int slotOf(int leaf) {
    return firstSlot + leaves + leaf;
  }

  void clearLeaves() {
    for (int leaf = 0; leaf < leaves; leaf++) {
      fold.clear(slotOf(leaf));
    }
  }

  /** Computes the nodes above the leaves. */
  void build() {
    for (int node = leaves - 1; node > 0; node--) {
      fold.copy(firstSlot + node, firstSlot + 2 * node);
      fold.merge(firstSlot + node, firstSlot + 2 * node + 1);
    }
  }

  /** Merges a range of leaves into a slot, from left to right. */
  void mergeInto(int target, int start, int end) {
    int pending = 0;
    for (int left = start + leaves, right = end + leaves; left < right; left >>>= 1, right >>>= 1) {
      if ((left & 1) != 0) {
        fold.merge(target, firstSlot + left++);
      }
      rightNodes[pending] = right - 1;
      pending += right & 1;
    }
    while (pending > 0) {
      fold.merge(target, firstSlot + rightNodes[--pending]);
    }
  }
}
