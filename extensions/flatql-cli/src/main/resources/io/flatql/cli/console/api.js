// The calls to the server. Each fails with an Error that may have a code, a line and a column.

// The token leaves the address bar, where a screenshot or a bookmark would keep it.
function takeToken() {
  if (location.hash) {
    sessionStorage.setItem("token", location.hash.slice(1));
    history.replaceState(null, "", "/");
  }
}
takeToken();
addEventListener("hashchange", () => location.reload());

const failure = (reply) => Object.assign(new Error(), reply);

async function post(name, request, options = {}) {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}` },
    body: JSON.stringify(request),
    ...options,
  }).catch(() => {
    throw new Error("The console does not answer. Is flatql ui still running?");
  });
  if (!response.ok) throw failure(await response.json());
  return response;
}

export const call = async (name, request = {}) => (await post(name, request)).json();

/** Also reaches the server while the page is closing. */
export const cancel = (id) => post("cancel", { id }, { keepalive: true });

export async function download(request) {
  return (await post("download", request)).blob().catch(() => {
    throw new Error("The statement stopped part of the way, so nothing was saved.");
  });
}

/** Runs a statement, and yields its events as they arrive. */
export async function* run(request) {
  const reader = (await post("run", request)).body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.code) throw failure(event);
      yield event;
    }
  }
}
