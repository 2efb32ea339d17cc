// Buttons that change something at the service.

import { h, put } from "./dom.js";

/**
 * A button that runs `act` once at a time, and says below itself why that failed. With a `refusal`
 * it is disabled, for that reason. `key` keeps the focus on it when it is drawn again.
 */
export function action(label, act, { key, refusal } = {}) {
  const problem = h("span.problem", { role: "alert" });
  const properties = { "data-key": key, disabled: Boolean(refusal), title: refusal };
  const button = h("button", { onclick: run, onblur: () => put(problem), ...properties }, label);

  async function run(event) {
    // A double click's second half would land on whichever button has taken the first one's place.
    if (button.ariaDisabled || event.detail > 1) return;
    button.ariaDisabled = "true"; // `disabled` would drop the focus
    put(problem);
    try {
      await act();
    } catch (error) {
      put(problem, error.message);
    }
    button.ariaDisabled = null;
  }

  return h("span.action", button, problem);
}

/** Says in words why a view's buttons are disabled, since a phone shows no tooltip. */
export function refusalNotice(refusal, what) {
  return refusal && h("p.notice", `${refusal} It cannot ${what}.`);
}

/** A labelled box for some text, whose `required()` gives that text, or throws. */
export function textBox(label, { refusal, ...properties }) {
  const box = h("textarea", { rows: 3, disabled: Boolean(refusal), ...properties });
  const required = () => {
    if (!box.value.trim()) throw new Error("Write something first.");
    return box.value;
  };
  return { box, required, element: h("label.field", label, box) };
}
