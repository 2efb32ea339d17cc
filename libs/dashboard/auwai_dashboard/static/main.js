// Starts the page: the sign-in form, or the dashboard for whoever has signed in.

import { Api } from "./api.js";
import { finishSignIn, startSignIn } from "./issuer.js";
import { h, put } from "./kit/dom.js";
import { fill } from "./kit/states.js";
import * as session from "./session.js";
import { Shell } from "./shell.js";
import { signInForm } from "./views/sign-in.js";

const page = h("div.page");
let methods; // the ways into this service
let api;
let shell;

async function start() {
  methods = await new Api().get("sign-in");
  try {
    const given = await finishSignIn();
    if (given) session.keepToken(given.token, given.lasting);
  } catch (error) {
    return form(error.message);
  }
  const token = session.heldToken();
  if (!token && !methods.anonymous) return form();
  return open(token).catch((error) => {
    if (!["unauthorized", "forbidden"].includes(error.code)) throw error;
    session.dropToken();
    return form(ended(error));
  });
}

async function open(token) {
  const own = (api = new Api(token));
  const repos = await api.rows("repos");
  if (own !== api) throw new Error("You have signed out."); // meanwhile, in another tab
  api.onRefused = (error) => {
    session.dropToken();
    leave(() => form(ended(error)));
  };
  const button = (label, onclick) => h("button.quiet", { onclick }, label);
  const account = token
    ? button("Sign out", signOut)
    : methods.token && button("Sign in", () => leave(form));
  shell = new Shell(api, repos, { account, needsToken: !methods.anonymous });
  return shell.element;
}

function ended(error) {
  return /expired/.test(error.message)
    ? "Your sign-in has expired. Sign in again to go on from where you were."
    : "The service no longer accepts your token.";
}

function form(reason) {
  document.title = "Sign in · Auwai";
  return signInForm(methods, { withToken, withIssuer: startSignIn }, reason);
}

async function withToken(token, lasting) {
  const dashboard = await open(token).catch((error) => {
    const refused = new Error("The service does not accept that token.");
    throw error.code === "unauthorized" ? refused : error;
  });
  session.keepToken(token, lasting);
  put(page, dashboard);
}

function signOut() {
  session.signOutEverywhere();
  startAfresh();
}

/** The next person may have other repositories, and must not learn the name of this one. */
function startAfresh() {
  history.replaceState(null, "", location.pathname);
  leave(start);
}

async function leave(next) {
  shell?.close();
  api = null;
  await fill(page, async () => next());
  page.querySelector("[autofocus]")?.focus();
}

put(document.body, page);
session.onSignOutElsewhere(startAfresh);
leave(start);
