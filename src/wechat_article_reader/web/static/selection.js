// The chosen articles, by id with their titles. The choice outlasts paging, filtering, reloading and going back.
import { act, byId, element, on, request, say, words } from "./common.js";
import { chooseDownload } from "./download.js";

const rows = () => [...document.querySelectorAll(".articles li")];
const load = () => new Map(JSON.parse(sessionStorage.getItem("selection")));
const entry = (row) => [row.dataset.id, row.querySelector("a").textContent];

export function select(entries, wanted = true) {
  const chosen = load();
  for (const [id, title] of entries) wanted ? chosen.set(id, title || words.untitled) : chosen.delete(id);
  sessionStorage.setItem("selection", JSON.stringify([...chosen]));
  showSelection();
}

export function showSelection() {
  const chosen = load();
  for (const row of rows()) row.querySelector("input").checked = chosen.has(row.dataset.id);
  const shown = rows().filter((row) => chosen.has(row.dataset.id)).length;
  if (byId("all")) Object.assign(byId("all"), { checked: shown === rows().length, indeterminate: shown % rows().length });
  const hidden = chosen.size - shown;
  byId("selected").textContent = say(hidden ? "elsewhere" : "selected", { count: chosen.size, hidden });
  byId("selection").hidden = !chosen.size;
}

on("change", ".articles input", (box) => select([entry(box.closest("li"))], box.checked));
on("change", "#all", (box) => select(rows().map(entry), box.checked));
on("click", "#clear", () => select(load(), false));
on("click", "#select-arrived", (button) => select(JSON.parse(button.dataset.articles)));
on("click", "#every", (button) => act(button, async () => {
  const query = new URLSearchParams({ filter: byId("library").dataset.filter, limit: 2 ** 31 });
  const { items } = await (await request(`/api/articles?${query}`)).json();
  select(items.map((item) => [item.article_id, item.title]));
}));
on("click", "#selected", () => {
  const list = element("div", { id: "chosen" });
  for (const [id, title] of load()) {
    const onchange = ({ target }) => select([[id, title]], target.checked);
    list.append(element("label", {}, element("input", { type: "checkbox", checked: true, onchange }), title));
  }
  byId("chosen").replaceWith(list);
});
on("click", "#export", (button) => {
  chooseDownload(button, { selection: Object.fromEntries(load()) }, (job) => select(job.missing.map((id) => [id]), false));
});
addEventListener("click", ({ target }) => target.closest("#selection details") || (byId("selected").parentNode.open = false));
showSelection();
