// The form that asks for a token.

import { h, put } from "../kit/dom.js";
import { brand } from "../kit/parts.js";

/** `signIn(token, lasting)` rejects with what to tell the reader. */
export function signInForm(signIn, reason) {
  const token = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const lasting = h("input", { type: "checkbox" });
  const problem = h("p.problem", { role: "alert" }, reason);
  const button = h("button.primary", "Sign in");

  async function submit(event) {
    event.preventDefault();
    button.disabled = true;
    await signIn(token.value.trim(), lasting.checked).catch((error) => put(problem, error.message));
    button.disabled = false;
    token.select();
  }

  const advice = ["No token? ", h("code", "auwai admin token"), " makes one."];
  return h(
    "main.sign-in",
    h(
      "form.card",
      { onsubmit: submit },
      brand(),
      h("h1", "See what your agents have read"),
      h("label.field", "Token", token),
      problem,
      h("label.check", lasting, "Stay signed in on this device"),
      button,
      h("p.muted", advice),
    ),
  );
}
