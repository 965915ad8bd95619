// The box that takes links and saved pages, and the view of the server's queue.
import { announce, byId, on, parsed, post, report, request, say, update, words } from "./common.js";
import { droppedFiles, savedPages } from "./files.js";

const box = byId("links");
let timer;
let latest = 0;
let shown = 0;

/** Show the queue as it is now, and go on doing so. `library` is fired when the cached articles have changed. */
async function follow() {
  const mine = ++latest;
  const page = await request("/api/page/queue").then(parsed).catch(() => null);
  if (mine < shown) return; // a newer answer came first
  shown = mine;
  const before = byId("queue").dataset.library;
  if (page) update(page, "queue");
  const { library, busy } = byId("queue").dataset;
  if (library !== before) dispatchEvent(new Event("library"));
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(follow, Number(busy) ? 300 : 3000);
}

const showNewest = () => follow().then(() => byId("jobs").scrollTo(0, 0));

async function order(button) {
  const row = button.closest("li");
  const next = row?.nextElementSibling ?? row?.previousElementSibling;
  await post("/api/page/queue", { action: button.dataset.action, job: row?.dataset.job });
  await follow();
  if (button.isConnected && button.offsetParent) return;
  const near = [row, next].find((each) => each?.isConnected)?.querySelector("button:last-child");
  (near?.offsetParent ? near : box).focus({ preventScroll: true }); // the pressed button is gone
}

async function addFiles(files) {
  const pages = savedPages(files);
  if (!pages.length) return report({ message: words.no_page });
  const stay = (event) => event.preventDefault(); // files can be read only while this page is open
  const failed = [];
  let group = ""; // the server gives the first file one, which the others share
  addEventListener("beforeunload", stay);
  for (const [at, { page, beside }] of pages.entries()) {
    announce(say("importing", { number: at + 1, total: pages.length }), { lasting: true });
    const body = new FormData();
    body.append("file", page, page.name);
    body.append("saved_at", new Date(page.lastModified).toISOString());
    body.append("group", group);
    for (const { path, file } of beside) {
      body.append("path", path);
      body.append("beside", file, "beside");
    }
    try {
      await page.slice(0, 1).text().catch(() => Promise.reject({ message: words.unreadable }));
      ({ group } = await (await request("/api/page/files", { method: "POST", body })).json());
    } catch (error) {
      failed.push(`${page.name}: ${error.message ?? words.not_sent}`);
    }
    showNewest();
  }
  removeEventListener("beforeunload", stay);
  failed.length ? report({ message: failed.join("\n") }) : announce("");
}

on("submit", "#add", async (_, event) => {
  event.preventDefault();
  const text = box.value;
  if (!text.trim()) return box.focus();
  box.value = "";
  try {
    announce((await (await post("/api/page/links", { text })).json()).message);
    showNewest();
  } catch (error) {
    box.value = text + box.value;
    report(error);
  }
});
on("keydown", "#links", (_, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.form.requestSubmit();
});
on("click", "#queue [data-action]", (button) => order(button).catch(report));
on("click", "[data-choose]", (button) => byId(button.dataset.choose).click());
on("change", "[type=file]", (input) => {
  addFiles([...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
  input.value = "";
});
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") droppedFiles(event.dataTransfer).then(addFiles, report);
  });
}
for (const name of ["pageshow", "visibilitychange", "reconnected"]) addEventListener(name, follow);
if (matchMedia("(hover: hover)").matches) box.focus({ preventScroll: true });
