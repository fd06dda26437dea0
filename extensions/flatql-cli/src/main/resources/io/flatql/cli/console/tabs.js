// The tabs. A panel is drawn when it is shown, since a grid and a chart need to know their size.
import { byId, placeholder } from "./dom.js";
import { showChart } from "./chart.js";
import { showDsl } from "./dsl.js";
import { showGrid } from "./grid.js";
import { showPlan } from "./plan.js";

const PANELS = { results: showGrid, chart: showChart, dsl: showDsl, plan: showPlan };
const NAMES = Object.keys(PANELS);

let selected = NAMES[0];
let drawPanel;

export function showResult(result) {
  drawPanel = (name) => PANELS[name](byId(name), result);
  select(selected);
}

export function showMessage(text) {
  drawPanel = (name) => byId(name).append(placeholder(text));
  select(selected);
}

function select(chosen) {
  selected = chosen;
  for (const name of NAMES) {
    byId(`tab-${name}`).ariaSelected = name === chosen;
    byId(`tab-${name}`).tabIndex = name === chosen ? 0 : -1;
    byId(name).hidden = name !== chosen;
    byId(name).replaceChildren();
  }
  drawPanel(chosen);
}

function moveTo(name) {
  select(name);
  byId(`tab-${name}`).focus();
}

NAMES.forEach((name, index) => {
  const tab = byId(`tab-${name}`);
  tab.addEventListener("click", () => select(name));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) moveTo(NAMES.at((index + step) % NAMES.length));
  });
});

addEventListener("keydown", (event) => {
  // On some keyboards, Alt and a digit types a character such as #, which the editor needs.
  const typesCharacter = event.target === byId("sql") && !/\d/.test(event.key);
  const name = NAMES[event.code.replace("Digit", "") - 1];
  if (event.altKey && !event.ctrlKey && name && !typesCharacter) {
    event.preventDefault();
    moveTo(name);
  }
});

addEventListener("resize", () => select(selected));
