// The settings' forms. Each is sent to its `action`.
import { act, byId, confirmFirst, on, parsed, post, request, update } from "./common.js";

async function save(form, more = {}) {
  const values = { ...Object.fromEntries(new FormData(form)), ...more };
  const { message } = await (await post(form.getAttribute("action"), values)).json();
  update(await parsed(await request("/settings")), form.id);
  form.reset();
  return message;
}

on("submit", "form.card", (form, event) => {
  event.preventDefault();
  act(event.submitter, () => save(form));
});
on("change", "form.card [type=checkbox]", (box) => act(box, () => save(box.form).catch((error) => {
  box.checked = box.defaultChecked;
  throw error;
})));
on("click", "#forget", (button) => {
  confirmFirst(button.dataset, () => act(button, () => save(byId("settings"), { forget_key: true })));
});
