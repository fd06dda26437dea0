package io.flatql.es.mapping;

import io.flatql.es.profile.IndexProfile;
import java.util.Map;

/** One index behind a table. */
public record ConcreteIndex(String name, IndexProfile profile, IndexMapping mapping) {

  /** Reads flat settings, such as {@code index.uuid}. */
  public static ConcreteIndex of(String name, Map<String, String> settings, IndexMapping mapping) {
    return new ConcreteIndex(name, new IndexProfile(settings), mapping);
  }

  /** Tells the index from an earlier one of the same name. */
  public String uuid() {
    return profile.uuidOr(name);
  }

  public int shards() {
    return profile.shards();
  }

  /** The most hits in a page. */
  public int maxResultWindow() {
    return profile.maxResultWindow();
  }

  /** The most values in a {@code terms} query. */
  public int maxTermsCount() {
    return profile.maxTermsCount();
  }

  /** The most {@code docvalue_fields} in a search. */
  public int maxDocValueFields() {
    return profile.maxDocValueFields();
  }
}
