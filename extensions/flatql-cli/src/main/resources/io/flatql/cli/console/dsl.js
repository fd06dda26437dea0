// The DSL tab: a chip for each alias, and for the chosen one what was pushed and its requests.
import { dot, element, hue, muted, painted, placeholder } from "./dom.js";
import { aliasLabel, counted, words } from "./format.js";
import { JSON_TOKENS, indentJson } from "./json.js";

export function showDsl(panel, { explain: { fetches, requests } }) {
  if (fetches.length === 0) {
    panel.append(placeholder("This statement read no index."));
    return;
  }
  const detail = element("div");
  const choose = (chosen) => {
    chips.forEach((chip, i) => (chip.ariaPressed = i === chosen));
    detail.replaceChildren(facts(fetches[chosen]), ...readsFirst(fetches[chosen], requests).map(requestCard));
  };
  const chips = fetches.map((fetch, i) =>
    element("button", { class: hue(i), onclick: () => choose(i) }, dot(i), element("b", {}, aliasLabel(fetch)), totals(fetch)),
  );
  const notes = fetches.flatMap((fetch) => fetch.notes).map((note) => fact("note", "", note));
  panel.append(element("div", { class: "chips" }, chips), element("dl", { class: "facts" }, notes), detail);
  choose(0);
}

/** The work that the cluster could not do for an alias, as terms of a description list. */
export function notPushedFacts({ notPushed }, prefix = "") {
  return Object.entries(notPushed).map(([work, reason]) =>
    fact("not pushed", "not-pushed", prefix, element("code", {}, work), muted(` — ${reason}`)),
  );
}

function totals({ rows, requests }) {
  const sent = requests.reduce((sum, { count }) => sum + count, 0);
  return muted(`${counted(rows, "row")} · ${counted(sent, "request")}`);
}

function fact(tag, className, ...text) {
  return [element("dt", { class: `tag ${className}` }, tag), element("dd", {}, text)];
}

function facts(fetch) {
  const pushed = fetch.pushed.length > 0 && fact("pushed", "pushed", element("code", {}, fetch.pushed.join(", ")));
  return element("dl", { class: "facts" }, pushed, notPushedFacts(fetch));
}

/** An alias's requests. Those that fetch no rows, such as counts, come last and name their purpose. */
function readsFirst({ alias, requests }, log) {
  const others = log.filter((sent) => sent.alias === alias && sent.purpose !== "READ");
  const purposes = new Map(others.map(({ body, purpose }) => [indentJson(body), purpose]));
  return requests
    .map((request) => ({ ...request, json: indentJson(request.body) }))
    .map((request) => ({ ...request, purpose: purposes.get(request.json) }))
    .sort((a, b) => Boolean(a.purpose) - Boolean(b.purpose));
}

function requestCard({ method, path, json, count, purpose }) {
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(`${method} ${path}\n${json}`);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  };
  return element(
    "div",
    { class: "request" },
    element(
      "div",
      {},
      element("code", { title: path }, element("b", {}, method), ` ${path}`),
      purpose && element("span", { class: "tag" }, words(purpose)),
      count > 1 && muted(`the first of ${count} like it`),
      element("button", { onclick: copy }, "Copy"),
    ),
    element("pre", {}, painted(json, JSON_TOKENS)),
  );
}
