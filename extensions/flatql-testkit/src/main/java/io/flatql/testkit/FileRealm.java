package io.flatql.testkit;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The users of a cluster with security. They are kept in files, because a local node lacks the
 * analysers that the security index needs. All have the same random password.
 */
record FileRealm(List<User> users, String password) {
  static final String ADMINISTRATOR = "administrator";

  /** A user with a role of its own, which grants privileges on the indices of one pattern. */
  record User(String name, String indexPattern, List<String> privileges) {}

  static FileRealm of(List<User> users) {
    return new FileRealm(List.copyOf(users), UUID.randomUUID().toString());
  }

  void installIn(Path configuration) throws IOException {
    List<String> passwords = new ArrayList<>(List.of(ADMINISTRATOR + ":" + password));
    List<String> members = new ArrayList<>(List.of("superuser:" + ADMINISTRATOR));
    List<String> roles = new ArrayList<>();
    for (User user : users) {
      String role = "role_of_" + user.name();
      passwords.add(user.name() + ":" + password);
      members.add(role + ":" + user.name());
      ObjectNode grant = JsonNodeFactory.instance.objectNode().put("names", user.indexPattern());
      user.privileges().forEach(grant.putArray("privileges")::add);
      roles.add(role + ":\n  indices: [" + grant + "]");
    }
    Files.write(configuration.resolve("users"), passwords);
    Files.write(configuration.resolve("users_roles"), members);
    Files.write(configuration.resolve("roles.yml"), roles);
  }
}
