// The download dialog. It offers only what the chosen format can do, which each format's `data-` attributes state.
import { byId } from "./common.js";
import { makeFile } from "./saving.js";

const dialog = byId("download");
const form = dialog.querySelector("form");
const { format, images, look, book, title } = form.elements;
const chosenFormat = () => form.querySelector("[name=format]:checked").dataset;
let lookWasChosen = false;

function offerWhatFits({ target } = {}) {
  lookWasChosen ||= target?.name === "look";
  if (book?.value === "true" && !chosenFormat().book) {
    if (target?.name === "book") format.value = "epub";
    else book.value = "false";
  }
  const can = chosenFormat();
  const looks = can.looks.split(" ");
  for (const radio of look) radio.disabled = !looks.includes(radio.value);
  if (!lookWasChosen || !looks.includes(look.value)) look.value = looks[0];
  const linked = form.querySelector("[value=linked]");
  linked.disabled = !can.links;
  if (linked.disabled && linked.checked) images.value = "saved";
  for (const part of form.querySelectorAll(".documents-only")) part.hidden = Boolean(can.list);
  if (title) byId("book-title").hidden = book.value !== "true" || Boolean(can.list);
}

/** Ask how to download `subject`, which names the articles. The last format is offered again. */
export function chooseDownload(subject, onEnd) {
  const last = JSON.parse(localStorage.getItem("download")) ?? {};
  for (const radios of [format, images]) radios.value = last[radios[0].name];
  if (title) title.value = "";
  offerWhatFits();
  form.onsubmit = () => {
    localStorage.setItem("download", JSON.stringify({ format: format.value, images: images.value }));
    makeFile("/api/page/export", { ...subject, ...Object.fromEntries(new FormData(form)) }, onEnd);
  };
  dialog.showModal();
}

form.addEventListener("change", offerWhatFits);
