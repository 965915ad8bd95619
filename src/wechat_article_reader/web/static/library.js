// The list of cached articles. The server renders it; this keeps it up to date, filters it and deletes from it.
import "./adding.js";
import { announce, byId, confirmFirst, on, report, request, words } from "./common.js";
import { filterBy, keepFresh } from "./live.js";
import { showSelection, unselect } from "./selection.js";

const reload = keepFresh(["library", "series", "accounts", "albums"], showSelection);

async function remove(row) {
  const next = row.nextElementSibling ?? row.previousElementSibling;
  try {
    await request(`/api/article?article_id=${row.dataset.id}`, { method: "DELETE" });
  } catch (error) {
    if (error.code !== "article_not_found") return report(error);
  }
  unselect([row.dataset.id]);
  announce(words.deleted);
  await reload();
  (next?.querySelector(".delete") ?? byId("links")).focus({ preventScroll: true });
}

on("click", ".delete", (button) => {
  const row = button.closest("li");
  const { question, verb } = byId("library").dataset;
  confirmFirst({ subject: row.querySelector("a").textContent, question, verb }, () => remove(row));
});
filterBy("#search", reload);
addEventListener("library", reload);
