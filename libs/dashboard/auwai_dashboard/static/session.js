// The token that this browser holds. Signing out in one tab ends it in all of them.

import { forget, onChange, recall, remember } from "./kit/storage.js";

// A tab cannot reach another's storage. So each token is kept with the mark of the last sign-out,
// and is void once that mark has changed, even in a tab that was asleep at the time.
const lastSignOut = () => recall("signed-out") ?? "";

export function heldToken() {
  if ((recall("token-since") ?? "") !== lastSignOut()) dropToken();
  return recall("token");
}

export function keepToken(token, lasting) {
  dropToken();
  remember("token", token, { lasting });
  remember("token-since", lastSignOut(), { lasting });
}

export function dropToken() {
  ["token", "token-since"].forEach(forget);
}

export function signOutEverywhere() {
  dropToken();
  remember("signed-out", `${Date.now()} ${Math.random()}`, { lasting: true });
}

export function onSignOutElsewhere(listener) {
  onChange("signed-out", listener);
}
