package io.flatql.es.pushdown;

import io.flatql.planner.collect.Items;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A regular expression that must match a whole text. LIKE, ILIKE and RE2 are all read into it. */
sealed interface RegexTree {
  int UNBOUNDED = Integer.MAX_VALUE;

  /** One character in any of its cases. */
  record Letter(List<Integer> cases) implements RegexTree {}

  /** Any character of a class, which is written as Lucene reads it. */
  record CharacterClass(String syntax) implements RegexTree {
    static final RegexTree ANY = new CharacterClass(".");
  }

  record Sequence(List<RegexTree> parts) implements RegexTree {
    static final RegexTree EMPTY = new Sequence(List.of());
  }

  record Choice(List<RegexTree> options) implements RegexTree {
    static final RegexTree NOTHING = new Choice(List.of());
  }

  record Repeat(RegexTree part, int least, int most) implements RegexTree {
    static final RegexTree ANY_TEXT = new Repeat(CharacterClass.ANY, 0, UNBOUNDED);
  }

  static RegexTree letter(int character, LetterCase letterCase) {
    List<Integer> cases = letterCase.sourcesOf(character);
    return cases.isEmpty() ? Choice.NOTHING : new Letter(cases);
  }

  static RegexTree sequence(List<RegexTree> parts) {
    List<RegexTree> flat = new ArrayList<>();
    for (RegexTree part : parts) {
      if (part instanceof Sequence inner) {
        flat.addAll(inner.parts());
      } else if (flat.isEmpty()
          || !part.equals(Repeat.ANY_TEXT)
          || !flat.get(flat.size() - 1).equals(Repeat.ANY_TEXT)) {
        flat.add(part);
      }
    }
    return flat.contains(Choice.NOTHING) ? Choice.NOTHING : new Sequence(flat);
  }

  static RegexTree choice(List<RegexTree> options) {
    List<RegexTree> possible =
        options.stream().filter(option -> !option.equals(Choice.NOTHING)).toList();
    return possible.size() == 1 ? possible.get(0) : new Choice(possible);
  }

  static RegexTree repeat(RegexTree part, int least, int most) {
    if (most == 0 || part.equals(Choice.NOTHING)) {
      return least == 0 ? Sequence.EMPTY : Choice.NOTHING;
    }
    return new Repeat(part, least, most);
  }

  /** A character as Lucene reads it, in a class or outside. */
  static String escaped(int character) {
    boolean isPunctuation =
        character > ' ' && character <= '~' && !Character.isLetterOrDigit(character);
    return (isPunctuation ? "\\" : "") + Character.toString(character);
  }

  /** The pattern of a {@code regexp} query. */
  default String syntax() {
    if (this instanceof Letter letter) {
      String cases = letter.cases().stream().map(RegexTree::escaped).collect(Collectors.joining());
      return letter.cases().size() == 1 ? cases : "[" + cases + "]";
    } else if (this instanceof Sequence sequence) {
      return sequence.parts().isEmpty()
          ? "()"
          : String.join("", Items.map(sequence.parts(), RegexTree::syntax));
    } else if (this instanceof Choice choice) {
      return "(" + String.join("|", Items.map(choice.options(), RegexTree::syntax)) + ")";
    } else if (this instanceof Repeat repeat) {
      String part = repeat.part().syntax();
      String count =
          "{" + repeat.least() + "," + (repeat.most() == UNBOUNDED ? "" : repeat.most()) + "}";
      return (repeat.part() instanceof Sequence ? "(" + part + ")" : part)
          + (count.equals("{0,}") ? "*" : count);
    }
    return ((CharacterClass) this).syntax();
  }

  /** How many leaves of a kind the expression has once its counted repeats are written out. */
  default double count(Class<? extends RegexTree> kind) {
    if (this instanceof Repeat repeat) {
      int copies = repeat.most() == UNBOUNDED ? Math.max(1, repeat.least()) : repeat.most();
      return copies * repeat.part().count(kind);
    }
    List<RegexTree> children =
        this instanceof Sequence sequence
            ? sequence.parts()
            : this instanceof Choice choice ? choice.options() : List.of();
    return (kind.isInstance(this) ? 1 : 0)
        + children.stream().mapToDouble(child -> child.count(kind)).sum();
  }

  /** Whether a text of only these characters might match. */
  default boolean mayMatchOnly(String characters) {
    if (this instanceof Letter letter) {
      return letter.cases().stream().anyMatch(each -> characters.indexOf(each) >= 0);
    } else if (this instanceof Sequence sequence) {
      return sequence.parts().stream().allMatch(part -> part.mayMatchOnly(characters));
    } else if (this instanceof Choice choice) {
      return choice.options().stream().anyMatch(option -> option.mayMatchOnly(characters));
    }
    return !(this instanceof Repeat repeat)
        || repeat.least() == 0
        || repeat.part().mayMatchOnly(characters);
  }
}
