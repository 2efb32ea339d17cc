// Signing in through the OpenID Connect issuer: an authorization code, with PKCE.

import { Api } from "./api.js";
import { forget, recall, remember } from "./kit/storage.js";

const api = new Api();
const redirect_uri = new URL(".", location.href).href;

/** Leaves this page. `finishSignIn` takes over when the issuer sends the browser back. */
export async function startSignIn(lasting) {
  if (!isSecureContext) throw new Error("Signing in through the issuer needs an https address.");
  const [state, verifier] = [secret(), secret()];
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const { url } = await api.get("sign-in/start", {
    redirect_uri,
    state,
    code_challenge: base64url(new Uint8Array(digest)),
    // Or the next person would be let in as the one who left, by the issuer's own cookie.
    ask_again: recall("signed-out") !== recall("issuer-since"),
  });
  const begun = { state, verifier, lasting, hash: location.hash };
  remember("sign-in", JSON.stringify(begun), { lasting: false });
  location.assign(url);
}

/** Gives `{token, lasting}`, or null if the browser has not come from the issuer. */
export async function finishSignIn() {
  const answer = Object.fromEntries(new URLSearchParams(location.search));
  if (!answer.code && !answer.error) return null;
  const { state, verifier, lasting, hash = "" } = JSON.parse(recall("sign-in") ?? "{}");
  forget("sign-in");
  history.replaceState(null, "", redirect_uri + hash);
  if (!state || state !== answer.state) throw new Error("That sign-in did not begin in this tab.");
  if (answer.error) throw new Error(`The issuer says: ${answer.error_description ?? answer.error}`);
  const request = { redirect_uri, code: answer.code, code_verifier: verifier };
  const { token } = await api.post("sign-in/finish", request);
  if (recall("signed-out")) remember("issuer-since", recall("signed-out"), { lasting: true });
  return { token, lasting };
}

function secret() {
  return base64url(crypto.getRandomValues(new Uint8Array(32)));
}

function base64url(bytes) {
  const padded = btoa(String.fromCharCode(...bytes));
  return padded.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
