// Starts the page, and runs, cancels and downloads statements. One runs at a time.
import * as api from "./api.js";
import { byId, element } from "./dom.js";
import * as editor from "./editor.js";
import { counted, duration, grouped, size } from "./format.js";
import { showExamples, showTables } from "./sidebar.js";
import { showMessage, showResult } from "./tabs.js";

const downloadButtons = document.querySelectorAll("[data-download]");
let runningId;
let shownStatement;

const setStatus = (text) => (byId("status").textContent = text);

function showError(error) {
  byId("error").hidden = !error;
  byId("error").textContent = error?.message ?? "";
}

function setRunning(id) {
  runningId = id;
  byId("run").disabled = Boolean(id);
  byId("cancel").disabled = !id;
  downloadButtons.forEach((button) => (button.disabled = Boolean(id) || !shownStatement));
}

/** Does work on a statement that Cancel can stop, and shows its failure. */
async function attempt(statement, status, work) {
  if (runningId) return;
  setRunning(crypto.randomUUID());
  showError(undefined);
  editor.clearMark();
  setStatus(status);
  try {
    await work({ ...statement, id: runningId });
  } catch (error) {
    const cancelled = error.code === "CANCELLED";
    setStatus(cancelled ? "Cancelled" : "Failed");
    if (!cancelled) showError(error);
    if (error.line && editor.statement().sql === statement.sql) editor.mark(error.line, error.column);
  } finally {
    setRunning(undefined);
  }
}

function run() {
  return attempt(editor.statement(), "Running…", async (request) => {
    shownStatement = undefined;
    showMessage("Running…");
    try {
      const result = await collect(request);
      const { elapsed, rowsFetched, bytesFetched } = result.figures;
      const rows = (result.isWhole ? "" : "The first ") + counted(result.rows.length, "row");
      shownStatement = request;
      showResult(result);
      setStatus(`${rows} in ${duration(elapsed)} · ${grouped(rowsFetched)} fetched · ${size(bytesFetched)}`);
    } finally {
      if (!shownStatement) showMessage("No result");
    }
  });
}

/** Rows are shown only once the statement has ended, so that a failed one shows none. */
async function collect(request) {
  const result = { rows: [] };
  for await (const { rows = [], ...facts } of api.run(request)) {
    result.rows.push(...rows);
    Object.assign(result, facts);
    if (result.rowsFetched) setStatus(`Running… ${grouped(result.rowsFetched)} fetched`);
  }
  return result;
}

function runText(sql) {
  editor.replace(sql);
  run();
}

function download(format) {
  return attempt({ ...shownStatement, format }, "Running again for the download…", async (request) => {
    const file = await api.download(request);
    const href = URL.createObjectURL(file);
    element("a", { href, download: `result.${format}` }).click();
    URL.revokeObjectURL(href);
    setStatus(`Downloaded ${size(file.size)}`);
  });
}

function cancel() {
  if (runningId) api.cancel(runningId).catch(showError);
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = localStorage.theme = isDark ? "light" : "dark";
}

async function start() {
  const { cluster, examples } = await api.call("start");
  byId("cluster").textContent = cluster;
  showExamples(examples, runText);
  if (examples.length > 0 && !editor.statement().sql) editor.replace(examples[0]);
  await showTables(runText);
}

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
byId("theme").addEventListener("click", switchTheme);
byId("run").addEventListener("click", run);
byId("cancel").addEventListener("click", cancel);
downloadButtons.forEach((button) => button.addEventListener("click", () => download(button.dataset.download)));
addEventListener("pagehide", cancel);
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    run();
  } else if (event.key === "Escape") {
    cancel();
  }
});
showMessage("Run a statement to see its rows, the requests that it sent, and its plan.");
start().catch(showError);
