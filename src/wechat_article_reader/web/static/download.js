// The download dialog. The server makes the file; this shows its progress and saves it.
import { act, announce, byId, element, failure, pause, post, request, words } from "./common.js";

const dialog = byId("download");
const form = dialog.querySelector("form");
const { format, images } = form.elements;

function offerWhatFits() {
  const linked = form.querySelector("[value=linked]");
  linked.disabled = !["markdown", "html"].includes(format.value);
  if (linked.disabled && linked.checked) images.value = "saved";
  if (byId("book-title")) byId("book-title").hidden = format.value !== "book";
}

async function download(wanted, onEnd) {
  let job = await (await post("/api/page/export", wanted)).json();
  const dismiss = () => post("/api/page/queue", { action: "dismiss", job: job.id });
  const text = element("span", {}, words.working);
  announce(element("p", { className: "row" }, text, element("button", { onclick: dismiss }, words.cancel)));
  for (let wait = 50; job?.state === "running"; wait = Math.min(wait * 2, 500)) {
    await pause(wait);
    job = await (await request(`/api/page/export?job=${job.id}`)).json();
    text.textContent = job?.message || words.working;
  }
  if (job) onEnd?.(job);
  if (job?.state === "failed") {
    dismiss(); // the cause is shown here, so the queue need not keep it
    throw job;
  }
  if (job?.state !== "done") return "";
  element("a", { href: `/api/page/export/file?job=${job.id}`, download: job.label }).click();
  return job.incomplete ? failure(job) : job.message;
}

/** Ask how to download `subject`, which names the articles. The last choice is offered again. */
export function chooseDownload(button, subject, onEnd) {
  if (button.getAttribute("aria-busy")) return;
  const last = JSON.parse(localStorage.getItem("download")) ?? {};
  for (const radios of [format, images]) radios.value = last[radios[0].name];
  offerWhatFits();
  form.onsubmit = () => {
    localStorage.setItem("download", JSON.stringify({ format: format.value, images: images.value }));
    act(button, () => download({ ...subject, ...Object.fromEntries(new FormData(form)) }, onEnd));
  };
  dialog.showModal();
}

form.addEventListener("change", offerWhatFits);
