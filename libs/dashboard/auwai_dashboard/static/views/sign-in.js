// The form that asks for a token, or leads to the issuer.

import { h, put } from "../kit/dom.js";
import { brand } from "../kit/parts.js";
import { commands } from "../kit/states.js";

/** `withToken(token, lasting)` and `withIssuer(lasting)` reject with what to tell the reader. */
export function signInForm({ issuer }, { withToken, withIssuer }, reason) {
  const token = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    autofocus: !issuer,
  });
  const lasting = h("input", { type: "checkbox" });
  const problem = h("p.problem", { role: "alert" }, reason);
  const button = h(issuer ? "button" : "button.primary", "Sign in");
  const explain = (error) => put(problem, error.message);

  async function submit(event) {
    event.preventDefault();
    button.disabled = true;
    await withToken(token.value.trim(), lasting.checked).catch(explain);
    button.disabled = false;
    token.select();
  }

  const onclick = () => withIssuer(lasting.checked).catch(explain);
  const throughIssuer = issuer && [
    h(
      "button.primary",
      { type: "button", autofocus: true, onclick },
      "Sign in with ",
      hostOf(issuer),
    ),
    h("p.muted.or", "or"),
  ];
  return h(
    "main.sign-in",
    h(
      "form.card",
      { onsubmit: submit },
      brand(),
      h("h1", "See what your agents know"),
      problem,
      throughIssuer,
      h("label.field", "Token", token),
      h("label.check", lasting, "Stay signed in on this device"),
      button,
      advice(),
    ),
  );
}

function hostOf(url) {
  return url.split("/")[2];
}

function advice() {
  return h(
    "details.advice",
    h("summary", "No token?"),
    h(
      "p",
      "The ",
      h("code", "AUWAI_KNOWLEDGE_TOKEN"),
      " that the service was started with is one.",
    ),
    h("p", "Whoever runs the service can make another:"),
    commands("auwai admin token NAME --repo-id '*'"),
    h(
      "p",
      "It works once the entry that this prints is in the service's auth file: ",
      h("code", "auwai serve --auth-file FILE"),
      ".",
    ),
  );
}
