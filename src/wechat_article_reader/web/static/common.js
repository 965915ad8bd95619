// What both pages share: calling the API, and telling the user how it went.
export const words = JSON.parse(document.body.dataset.words);
export const say = (name, values = {}) => words[name].replace(/{(\w+)}/g, (_, key) => values[key]);

/** Text is always set as text, so nothing from an article or a model can become markup. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => null);
  if (response?.ok) return response;
  const reply = await response?.json().catch(() => null);
  throw reply?.error ?? { message: response ? `HTTP ${response.status}` : words.unreachable };
}

export const post = (path, value) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(value) });

export function failure({ code, message }) {
  const translated = words.errors[code];
  const detail = translated ? `${code}: ${message}` : code ?? "";
  return element("div", { className: "failure", role: "alert" }, element("p", {}, translated ?? message), element("small", {}, detail));
}

const status = document.getElementById("status");
let statusTimer;

/** A success fades. A failure stays until it is clicked or something else happens. */
export function announce(content, { lasting = typeof content !== "string" } = {}) {
  clearTimeout(statusTimer);
  status.replaceChildren(typeof content === "string" ? element("p", {}, content) : content);
  if (!lasting) statusTimer = setTimeout(() => status.replaceChildren(), 5000);
}
status.addEventListener("click", () => status.replaceChildren());
addEventListener("keydown", (event) => event.key === "Escape" && status.replaceChildren());

/** Run a button's work, which returns what to announce. The second click of a double click does nothing. */
export async function act(event, work) {
  const button = event.target.closest("button");
  if (button.ariaBusy === "true" || event.detail > 1) return;
  button.ariaBusy = "true";
  announce(words.working, { lasting: true });
  try {
    const outcome = await work();
    outcome ? announce(outcome) : status.replaceChildren();
  } catch (error) {
    announce(failure(error));
  } finally {
    button.ariaBusy = "false";
  }
}

export function imageRemark(response) {
  const count = (name) => Number(response.headers.get(name));
  if (count("X-Images-Failed")) return say("images_failed", { count: count("X-Images-Failed") });
  return count("X-Images-Left-Out") ? say("images_left_out", { count: count("X-Images-Left-Out") }) : "";
}

export async function download(path, value) {
  const response = await post(path, value);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''").pop());
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  const message = `${say("downloaded", { name })} ${imageRemark(response)}`;
  return Number(response.headers.get("X-Images-Failed")) ? failure({ message }) : message;
}
