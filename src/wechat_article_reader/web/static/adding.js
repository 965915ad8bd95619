// The box that takes links and saved pages, and the list that shows how each one fares.
import { announce, element, failure, post, request, say, words } from "./common.js";

const REFUSALS = ["verification_required", "rate_limited"];
const MAX_REFUSALS = 3;

export function setUpAdding(onAdded) {
  const [form, box, files, jobs] = ["add", "links", "files", "jobs"].map((id) => document.getElementById(id));
  let queue = Promise.resolve();
  let refusals = 0;

  function addJob(label, link, send) {
    const state = element("div");
    const retry = element("button", { hidden: true }, words.retry);
    const row = element("li", {}, element("div", {}, state, element("small", { className: "source" }, label)), retry);
    const show = (name, content) => {
      row.dataset.state = name;
      state.replaceChildren(content);
      retry.hidden = name !== "failed";
    };
    async function run(retried) {
      show("running", link ? words.fetching : words.importing);
      try {
        if (link && !retried && refusals >= MAX_REFUSALS) throw { code: "not_attempted", message: words.not_attempted };
        const article = await (await send()).json();
        if (link) refusals = 0;
        show("done", element("a", { href: `/articles/${article.article_id}` }, article.title ?? article.article_id));
        onAdded();
      } catch (error) {
        if (link && REFUSALS.includes(error.code)) refusals += 1;
        show("failed", failure(error));
      }
    }
    const enqueue = (retried) => {
      show("waiting", words.waiting);
      queue = queue.then(() => run(retried));
    };
    retry.addEventListener("click", () => enqueue(true));
    jobs.append(row);
    enqueue(false);
  }

  function addFiles(list) {
    for (const file of list) {
      const body = new FormData();
      body.append("file", file);
      addJob(file.name, false, () => request("/api/article/import", { method: "POST", body }));
    }
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = box.value;
    if (!text.trim()) return box.focus();
    box.value = ""; // at once, so that a second click finds nothing to add
    try {
      const { links, other_links } = await (await post("/api/links", { text })).json();
      if (!links.length) throw { message: words.no_links };
      if (other_links) announce(say("other_links", { count: other_links }));
      refusals = 0;
      for (const url of links) addJob(url, true, () => post("/api/article/fetch", { url }));
    } catch (error) {
      box.value = text + box.value;
      announce(failure(error));
    }
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  document.getElementById("choose").addEventListener("click", () => files.click());
  files.addEventListener("change", () => {
    addFiles([...files.files]);
    files.value = "";
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", name === "dragover");
      if (name === "drop") addFiles([...event.dataTransfer.files]);
    });
  }
}
