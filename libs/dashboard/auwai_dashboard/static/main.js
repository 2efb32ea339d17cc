// Starts the page: the sign-in form, or the dashboard for the token that was given.

import { Api } from "./api.js";
import { h, put } from "./kit/dom.js";
import { fill } from "./kit/states.js";
import { forget, recall, remember } from "./kit/storage.js";
import { Shell } from "./shell.js";
import { signInForm } from "./views/sign-in.js";

const REFUSED = "The service does not accept that token.";

const page = h("div.page");
let shell;

function signOut(reason) {
  forget("token");
  shell?.close();
  document.title = "Sign in · Auwai";
  fill(page, async () => signInForm(signIn, reason)).then(() =>
    page.querySelector("input").focus(),
  );
}

async function signIn(token, lasting) {
  const dashboard = await open(token).catch((error) => {
    throw error.code === "unauthorized" ? new Error(REFUSED) : error;
  });
  remember("token", token, { lasting });
  put(page, dashboard);
}

async function open(token) {
  const api = new Api(token);
  const repos = await api.rows("repos");
  api.onRefused = () => {
    api.onRefused = () => {};
    signOut("The service no longer accepts your token.");
  };
  shell = new Shell(api, repos, () => signOut());
  return shell.element;
}

function resume(token) {
  return open(token).catch((error) => {
    if (!["unauthorized", "forbidden"].includes(error.code)) throw error;
    signOut("The service no longer accepts your token.");
  });
}

put(document.body, page);
const token = recall("token");
if (token) fill(page, () => resume(token));
else signOut();
