// What every page shares: calling the server, showing what it rendered, and telling the user how it went.
export const words = JSON.parse(document.body.dataset.words);
export const say = (name, values) => words[name].replace(/{(\w+)}/g, (_, key) => values[key]);
export const byId = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Text is always set as text, so nothing from an article or a model can become markup. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Handle an event on whatever matches, also on what the server renders later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

/** Fetch. While the server is down a banner says so, and `reconnected` is fired when it is back. */
export async function reach(path, options) {
  try {
    return await fetch(path, options);
  } catch {
    if (byId("offline").hidden) awaitServer();
    throw { offline: true };
  }
}

async function awaitServer() {
  byId("offline").hidden = false;
  while (!(await fetch("/static/icon.svg").catch(() => null))) await pause(500);
  byId("offline").hidden = true;
  dispatchEvent(new Event("reconnected"));
}

export async function request(path, options) {
  const response = await reach(path, options);
  if (response.ok) return response;
  const reply = await response.json().catch(() => null);
  throw reply?.error ?? { message: say("fault", { status: response.status }) };
}

export const post = (path, value) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(value) });

export const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

/** Bring the elements with these ids up to date from a parsed page. What is the same keeps its focus and scroll. */
export function update(page, ...ids) {
  for (const id of ids) if (page.getElementById(id)) patch(byId(id), page.getElementById(id));
  showLocalTimes();
}

/** The server's policy forbids `style` attributes, so an article's styles arrive in `data-style`. */
export function applyStyles() {
  for (const styled of document.querySelectorAll("[data-style]")) styled.style.cssText = styled.dataset.style;
}

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data === fresh.data || (old.data = fresh.data));
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const spare = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const at = spare.findIndex((each) => each.nodeName === child.nodeName && each.id === child.id);
    if (at < 0) return child;
    patch(spare[at], child);
    return spare.splice(at, 1)[0];
  });
  for (const child of spare) child.remove();
  children.forEach((child, at) => old.childNodes[at] === child || old.insertBefore(child, old.childNodes[at] ?? null));
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(navigator.language, { dateStyle: "medium", timeStyle: "short" });
  }
}

export const failure = ({ message }, ...buttons) =>
  element("div", { className: "failure", role: "alert" }, element("p", {}, message), ...buttons);

const status = byId("status");
let statusTimer;

/** Words fade. A failure stays until it is clicked or something else happens. A running job is not displaced. */
export function announce(content, { lasting = typeof content !== "string" } = {}) {
  clearTimeout(statusTimer);
  for (const shown of status.querySelectorAll(":scope > :not(.running)")) shown.remove();
  if (!content) return;
  status.append(typeof content === "string" ? element("p", {}, content) : content);
  if (!lasting) statusTimer = setTimeout(announce, 6000);
}

export const report = (error) => announce(error.offline ? "" : failure(error));

/** Run a button's work, which returns what to announce. */
export async function act(button, work) {
  if (button.getAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  announce(words.working, { lasting: true });
  await work().then(announce, report);
  button.removeAttribute("aria-busy");
}

export const onPress = (selector, work) => on("click", selector, (button) => act(button, () => work(button)));

/** Ask before something that cannot be undone. `work` runs if the user presses the button that says `verb`. */
export function confirmFirst({ subject = "", question, verb }, work) {
  const dialog = byId("confirm");
  dialog.querySelector("strong").textContent = subject;
  dialog.querySelector("p").textContent = question;
  dialog.querySelector(".danger").textContent = verb;
  dialog.onsubmit = () => void work();
  dialog.showModal();
}

// The second click of a double click would press a button twice, or hit what a closing dialog has uncovered.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("a, button")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
addEventListener("keydown", ({ key }) => key === "Escape" && announce(""));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // the browser kept it as it was
on("click", "#status > :not(.running)", (shown, { target }) => target.closest("a") || shown.remove());
on("click", "#quit", (button) => confirmFirst(button.dataset, () => post("/api/page/quit", {}).then(() => {
  document.body.classList.add("stopped");
  addEventListener("reconnected", () => location.reload());
}, report)));
on("click", "[data-close]", (button) => button.closest("dialog").close());
on("click", ".bookmarklet", (_, event) => {
  event.preventDefault();
  announce(words.drag);
});
showLocalTimes();
