package io.flatql.engine.expression.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A regular expression with its options, and DuckDB's rules for using its matches. */
public final class Regex {
  private static final int MOST_REPEATS = 1000;
  private static final int MOST_NESTING = 200;
  private static final long MOST_UNWATCHED_STEPS = 1 << 20;
  private static final int PARTS_PER_DECLARATION = 8192;

  /** An escape, a character class, a parenthesis, or a counted repeat with its greatest count. */
  private static final Pattern STRUCTURE =
      Pattern.compile(
          "(?s)\\\\[xpP]\\{\\w*\\}|\\\\.|\\[\\^?\\]?(?:\\[:\\w+:\\]|\\\\.|[^\\]])*\\]|[()]"
              + "|\\{(?:\\d+,)?(\\d{1,9}),?\\}");

  private final Pattern pattern;
  private final boolean global;

  /**
   * Compiles a pattern. The options are i and c to ignore or heed case, s to let a dot match a line
   * break and m, n or p not to, l to take the pattern literally, and g to replace every match.
   */
  public Regex(String source, String options) {
    int flags = 0;
    for (int i = 0; i < options.length(); i++) {
      char option = options.charAt(i);
      flags =
          switch (option) {
            case 'i' -> flags | Pattern.CASE_INSENSITIVE;
            case 'c' -> flags & ~Pattern.CASE_INSENSITIVE;
            case 's' -> flags | Pattern.DOTALL;
            case 'm', 'n', 'p' -> flags & ~Pattern.DOTALL;
            case 'g', 'l', ' ', '\t', '\n' -> flags;
            default ->
                throw invalid("Unknown option '" + option + "'; use c, g, i, l, m, n, p or s");
          };
    }
    global = options.contains("g");
    pattern = compile(options.contains("l") ? Pattern.quote(source) : source, flags);
  }

  public Matcher matcher(String text) {
    FunctionLimits limits = FunctionLimits.current();
    long steps = (long) text.length() * pattern.programSize();
    limits.willWork(steps);
    return pattern.matcher(
        steps > MOST_UNWATCHED_STEPS ? new WatchedText(text, pattern.programSize(), limits) : text);
  }

  /**
   * Replaces the first match, or all of them.
   *
   * @param growth is told the length of each piece before it is added
   */
  public String replace(String text, String template, DoubleConsumer growth) {
    Matcher matcher = matcher(text);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    int previousEnd = -1;
    for (int from = 0; from <= text.length() && matcher.find(from); from = after(matcher, text)) {
      if (matcher.end() != previousEnd) {
        result.append(text, copied, matcher.start());
        expand(template, matcher, result, growth);
        copied = matcher.end();
        previousEnd = copied;
      }
      if (!global) {
        break;
      }
    }
    return result.append(text, copied, text.length()).toString();
  }

  /** A group of every match: null where it took no part. */
  public List<@Nullable String> extractAll(String text, long group) {
    return group < 0 ? List.of() : mapMatches(text, match -> group(match, group));
  }

  public <T extends @Nullable Object> List<T> mapMatches(String text, Function<Matcher, T> mapper) {
    Matcher matcher = matcher(text);
    List<T> found = new ArrayList<>();
    for (int from = 0; from <= text.length() && matcher.find(from); from = after(matcher, text)) {
      found.add(mapper.apply(matcher));
      declareGrowth(found);
    }
    return found;
  }

  public void requireGroup(long group) {
    if (group > pattern.groupCount()) {
      throw invalid("The pattern '" + pattern.pattern() + "' has no group " + group);
    }
  }

  /** The parts between the matches. An empty match splits off one character. */
  public List<String> split(String text) {
    Matcher matcher = matcher(text);
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (start < text.length() && matcher.find(start)) {
      boolean empty = matcher.end() == start;
      int next = empty ? text.offsetByCodePoints(start, 1) : matcher.end();
      if (empty && next == text.length()) {
        break;
      }
      parts.add(text.substring(start, empty ? next : matcher.start()));
      declareGrowth(parts);
      start = next;
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static void declareGrowth(List<?> parts) {
    if (parts.size() % PARTS_PER_DECLARATION == 0) {
      FunctionLimits.current().willBox(PARTS_PER_DECLARATION);
    }
  }

  private static int after(Matcher match, String text) {
    int end = match.end();
    if (end > match.start()) {
      return end;
    }
    return end < text.length() ? text.offsetByCodePoints(end, 1) : end + 1;
  }

  private void expand(String template, Matcher match, StringBuilder result, DoubleConsumer growth) {
    growth.accept(template.length());
    for (int i = 0; i < template.length(); i++) {
      char next = template.charAt(i);
      if (next != '\\') {
        result.append(next);
        continue;
      }
      char escaped = ++i < template.length() ? template.charAt(i) : 0;
      if (escaped != '\\' && (escaped < '0' || escaped > '9')) {
        throw invalid(
            "In a replacement, a backslash must come before a digit or another backslash");
      }
      String piece = escaped == '\\' ? "\\" : group(match, escaped - '0');
      if (piece != null) {
        growth.accept(piece.length());
        result.append(piece);
      }
    }
  }

  private @Nullable String group(Matcher match, long group) {
    requireGroup(group);
    return match.group((int) group);
  }

  private static Pattern compile(String source, int flags) {
    checkSize(source);
    try {
      return Pattern.compile(source, flags);
    } catch (PatternSyntaxException e) {
      throw new QueryException(
          ErrorCode.INVALID_VALUE,
          "Invalid regular expression '" + source + "': " + e.getDescription(),
          e);
    }
  }

  /** Refuses nested repeats, which RE2/J would write out in full, and very deep nesting. */
  private static void checkSize(String source) {
    Deque<Long> enclosing = new ArrayDeque<>();
    long greatest = 1;
    long lastItem = 1;
    int previousEnd = 0;
    for (Matcher token = STRUCTURE.matcher(source); token.find(); previousEnd = token.end()) {
      String count = token.group(1);
      long repeated = token.start() == previousEnd ? lastItem : 1;
      lastItem = count == null ? 1 : repeated * Math.max(1, Long.parseLong(count));
      if (token.group().equals("(")) {
        enclosing.push(greatest);
        greatest = 1;
      } else if (token.group().equals(")") && !enclosing.isEmpty()) {
        lastItem = greatest;
        greatest = enclosing.pop();
      }
      greatest = Math.max(greatest, lastItem);
      if (greatest > MOST_REPEATS || enclosing.size() > MOST_NESTING) {
        throw new QueryException(
            ErrorCode.LIMIT_EXCEEDED,
            "A regular expression may count up to %d repeats and nest %d groups deep"
                .formatted(MOST_REPEATS, MOST_NESTING));
      }
    }
  }

  private static QueryException invalid(String reason) {
    return new QueryException(ErrorCode.INVALID_VALUE, reason);
  }
}
