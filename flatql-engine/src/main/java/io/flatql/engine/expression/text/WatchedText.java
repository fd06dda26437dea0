package io.flatql.engine.expression.text;

import io.flatql.engine.data.context.FunctionLimits;

/** A long text that lets a time-out end the search that is reading it. */
record WatchedText(String text, int stepsPerCharacter, FunctionLimits limits)
    implements CharSequence {
  @Override
  public char charAt(int index) {
    limits.willWork(stepsPerCharacter);
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.subSequence(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
