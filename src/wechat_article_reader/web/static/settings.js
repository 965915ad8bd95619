// The settings form.
import { act, on, parsed, post, request, update } from "./common.js";

on("submit", "#settings", (form, event) => {
  event.preventDefault();
  act(event.submitter, async () => {
    const values = { ...Object.fromEntries(new FormData(form)), forget_key: event.submitter.id === "forget" };
    const { message } = await (await post("/api/page/settings", values)).json();
    update(await parsed(await request("/settings")), "settings");
    form.reset();
    return message;
  });
});
