// The list of cached articles. The server renders it; this keeps it up to date, filters it and deletes from it.
import "./adding.js";
import { announce, byId, on, parsed, reach, report, request, say, update, words } from "./common.js";
import { select, showSelection } from "./selection.js";

let latest = 0;

async function reload() {
  const mine = ++latest;
  const response = await reach(location.href).catch(() => null);
  const page = response && (await parsed(response));
  if (mine !== latest || !page) return; // a newer request is on its way, or the server is down
  if (!page.getElementById("library")) return report({ message: say("fault", { status: response.status }) });
  update(page, "library");
  showSelection();
}

async function remove(row) {
  const next = row.nextElementSibling ?? row.previousElementSibling;
  try {
    await request(`/api/article?article_id=${row.dataset.id}`, { method: "DELETE" });
  } catch (error) {
    if (error.code !== "article_not_found") return report(error);
  }
  select([[row.dataset.id]], false);
  announce(words.deleted);
  await reload();
  next?.querySelector(".delete").focus({ preventScroll: true });
}

on("click", ".delete", (button) => {
  const row = button.closest("li");
  byId("confirm").querySelector("strong").textContent = row.querySelector("a").textContent;
  byId("confirm").onsubmit = () => void remove(row);
  byId("confirm").showModal();
});
for (const name of ["input", "compositionend", "submit"]) {
  on(name, "#search", (form, event) => {
    event.preventDefault();
    if (event.isComposing) return; // the letters typed on the way to a Chinese word
    const filter = form.elements.filter.value;
    history.replaceState(null, "", filter ? `/?${new URLSearchParams({ filter })}` : "/");
    reload();
  });
}
for (const name of ["library", "reconnected"]) addEventListener(name, reload);
