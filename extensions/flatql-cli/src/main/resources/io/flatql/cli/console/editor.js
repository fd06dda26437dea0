// The SQL editor: a text area over a painted copy of its text, in which an error is marked.
import { byId, element, painted } from "./dom.js";

const KEYWORDS = `all analyze and anti as asc asof between by case cross date desc describe distinct else end
  except exists explain false filter from full group having ilike in inner intersect interval is join lateral
  left like limit match_condition not null nulls offset on or order outer over partition qualify recursive
  right select semi show tables then timestamp true union using values when where window with`.split(/\s+/);

const SQL = new RegExp(
  String.raw`(?<comment>--.*|/\*[^]*?(?:\*/|$))|(?<string>'[^']*'?)|(?<name>"[^"]*"?)` +
    String.raw`|(?<![\w.@:])(?:(?<keyword>(?:${KEYWORDS.join("|")})\b)|(?<call>\w+(?=\())|(?<number>\d[\d_.]*))`,
  "gi",
);

/** A longer text is shown without colours, so that typing stays quick. */
const MOST_PAINTED_CHARACTERS = 50_000;

const input = byId("sql");
const paint = (text) => (input.value.length > MOST_PAINTED_CHARACTERS ? text : painted(text, SQL));

function repaint(...nodes) {
  byId("painted").replaceChildren(...nodes, "\n");
  byId("line-numbers").textContent = input.value.split("\n").map((_, i) => i + 1).join("\n");
}

export function clearMark() {
  repaint(paint(input.value));
}

/** Marks the word at a line and a column, which count from 1, and puts the caret there. */
export function mark(line, column) {
  const text = input.value;
  const start = text.split("\n", line - 1).reduce((length, before) => length + before.length + 1, column - 1);
  const [word] = text.slice(start).match(/^(?:"[^"\n]*"|'[^'\n]*'|[\p{L}\w.@-]+|.?)/u);
  const marked = element("mark", {}, word || " ");
  repaint(paint(text.slice(0, start)), marked, paint(text.slice(start + word.length)));
  input.setSelectionRange(start, start);
  input.focus();
  marked.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** The whole text and the caret, from which the server picks the statement to run. */
export const statement = () => ({ sql: input.value, caret: input.selectionEnd });

export function insert(text) {
  input.focus();
  // Unlike setting the value, this can be undone.
  document.execCommand("insertText", false, text);
}

export function replace(text) {
  input.select();
  insert(text);
}

input.addEventListener("input", () => {
  clearMark();
  sessionStorage.setItem("sql", input.value);
});
input.value = sessionStorage.getItem("sql") ?? "";
clearMark();
input.focus();
