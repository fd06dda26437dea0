// The Plan tab: what was not pushed, a timeline of the requests, and the steps that ran.
import { bar, dot, element, hue, muted } from "./dom.js";
import { notPushedFacts } from "./dsl.js";
import { aliasLabel, counted, duration, grouped, size, words } from "./format.js";

export function showPlan(panel, { explain, figures }) {
  const notPushed = explain.fetches.map((fetch) => notPushedFacts(fetch, `${aliasLabel(fetch)}: `));
  panel.append(
    element("dl", { class: "facts" }, notPushed),
    timeline(explain, figures.elapsed),
    stepsTable(explain.steps, figures.elapsed),
  );
}

const figure = (text) => element("td", { class: "figure" }, text);

function table(headings, rows) {
  const cells = Object.entries(headings).map(([text, className]) => element("th", { class: className }, text));
  return element("table", {}, element("tr", {}, cells), rows);
}

function stepsTable(stages, elapsed) {
  const rowsOf = ({ description, rows, time, inputs }, branch, below) => [
    element(
      "tr",
      { class: branch ? "" : "stage" },
      element("td", {}, element("div", { class: "step" }, element("code", { class: "branches" }, branch), element("code", {}, description))),
      figure(grouped(rows)),
      figure(duration(time)),
      element("td", {}, bar(0, Math.min(1, time / elapsed), hue(0))),
    ),
    inputs.map((input, i) =>
      i === inputs.length - 1 ? rowsOf(input, `${below}└ `, `${below}  `) : rowsOf(input, `${below}├ `, `${below}│ `),
    ),
  ];
  return table({ Step: "", Rows: "figure", Time: "figure", "": "share" }, stages.map((stage) => rowsOf(stage, "", "")));
}

function timeline({ requests, requestCount, fetches }, elapsed) {
  if (requests.length === 0) return element("p", {}, muted("No request was sent."));
  const end = Math.max(elapsed, ...requests.map(({ start, time }) => start + time));
  const rows = requests.map((request) => requestRow(request, fetches, end));
  return element(
    "div",
    {},
    table({ Request: "", Reply: "figure", Time: "figure", [`0 to ${duration(end)}`]: "span" }, rows),
    requestCount > requests.length && element("p", {}, muted(`These are the first of ${counted(requestCount, "request")}.`)),
  );
}

function requestRow({ purpose, alias, method, path, start, time, replyBytes, outcome }, fetches, end) {
  const index = fetches.findIndex((fetch) => fetch.alias === alias);
  const fetch = fetches[index];
  const leftWork = purpose === "READ" && fetch && Object.keys(fetch.notPushed).length > 0;
  const failed = outcome === "FAILED" || outcome === "RETRIED";
  return element(
    "tr",
    { title: `${method} ${path}`, class: failed ? "failed" : hue(index) },
    element(
      "td",
      {},
      dot(-1),
      words(purpose),
      muted(` ${fetch ? aliasLabel(fetch) : (alias ?? "")}`),
      outcome !== "SUCCEEDED" && element("span", { class: "tag" }, words(outcome)),
      leftWork && element("span", { class: "tag not-pushed" }, "not all pushed"),
    ),
    figure(size(replyBytes)),
    figure(duration(time)),
    element("td", {}, bar(start / end, time / end)),
  );
}
