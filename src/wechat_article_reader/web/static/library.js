// The list of cached articles. The server renders it; this swaps it in place and keeps the selection.
import { setUpAdding } from "./adding.js";
import { act, announce, download, failure, request, say, words } from "./common.js";

const byId = (id) => document.getElementById(id);
const rows = () => [...document.querySelectorAll(".articles li")];
const selected = new Set();
let withImages = false;
let latest = 0;

async function reload(address = location.href) {
  const mine = ++latest;
  history.replaceState(null, "", address);
  const page = await fetch(address).then((response) => response.text()).catch(() => "");
  if (mine !== latest) return; // a newer request is on its way, or has arrived
  const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("library");
  byId("library").replaceWith(fresh ?? Object.assign(failure({ message: words.unreachable }), { id: "library" }));
  showSelection();
}

function showSelection() {
  if (!byId("all")) return;
  for (const row of rows()) row.querySelector("input").checked = selected.has(row.dataset.id);
  byId("all").checked = rows().every((row) => selected.has(row.dataset.id));
  byId("with-images").checked = withImages;
  byId("selected").textContent = selected.size ? say("selected", { count: selected.size }) : "";
  byId("export").disabled = !selected.size;
}

function confirmDelete(row) {
  const dialog = byId("confirm");
  dialog.querySelector("strong").textContent = row.querySelector("a").textContent;
  dialog.returnValue = "";
  dialog.onclose = async () => {
    if (dialog.returnValue !== "delete") return;
    try {
      await request(`/api/article?article_id=${row.dataset.id}`, { method: "DELETE" });
      selected.delete(row.dataset.id);
      document.querySelector(`#jobs a[href$="${row.dataset.id}"]`)?.closest("li").remove();
      announce(words.deleted);
    } catch (error) {
      announce(failure(error));
    }
    await reload();
    byId("search").elements.filter.focus();
  };
  dialog.showModal();
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "with-images") withImages = target.checked;
  for (const row of target.id === "all" ? rows() : rows().filter((each) => each.contains(target))) {
    selected[target.checked ? "add" : "delete"](row.dataset.id);
  }
  showSelection();
});

document.addEventListener("click", async (event) => {
  const { target } = event;
  if (target.id === "export") {
    const choice = { article_ids: [...selected], include_images: withImages, download_images: withImages };
    act(event, () => download("/api/articles/export", choice));
  } else if (target.matches(".delete") && event.detail < 2) {
    confirmDelete(target.closest("li"));
  } else if (target.matches(".pager a")) {
    event.preventDefault();
    if (event.detail > 1) return;
    await reload(target.href);
    byId("all")?.focus();
  }
});

for (const name of ["input", "submit"]) {
  byId("search").addEventListener(name, (event) => {
    event.preventDefault();
    const filter = byId("search").elements.filter.value;
    reload(filter ? `/?${new URLSearchParams({ filter })}` : "/");
  });
}

setUpAdding(reload);
showSelection();
