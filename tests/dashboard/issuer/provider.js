// A real OpenID Connect provider on loopback. It prints its URL, and is then told the dashboard's
// on standard input. Any login is let in; those that start with "staff" are in that group,
// and in as many others as a number at their end says.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const GATEWAYS_LEEWAY_SECONDS = 30;
const BRIEF_SECONDS = 8; // for which the gateway accepts a token of the login "staff-brief"

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const url = `http://127.0.0.1:${server.address().port}`;
console.log(url);
const [dashboard] = await once(process.stdin, "data");
process.stdin.on("end", () => process.exit());

const redirect_uris = [dashboard.toString().trim()];
const groupsOf = (login) => (login.startsWith("staff") ? ["staff", ...moreGroups(login)] : []);
const moreGroups = (login) => Array.from({ length: /\d*$/.exec(login)[0] }, () => randomUUID());
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

function shorten(_context, token, { payload }) {
  if (token.accountId === "staff-brief")
    payload.exp = payload.iat + BRIEF_SECONDS - GATEWAYS_LEEWAY_SECONDS;
}

const provider = new Provider(url, {
  clients: [
    { client_id: "public", token_endpoint_auth_method: "none", redirect_uris },
    { client_id: "confidential", client_secret: "a secret:+%", redirect_uris },
  ],
  pkce: { required: () => true },
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["for tests only"] },
  claims: { openid: ["sub", "groups"] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, groups: groupsOf(sub) }) }),
  extraTokenClaims: (_, token) => ({ groups: groupsOf(token.accountId) }),
  formats: { customizers: { jwt: shorten } },
  features: {
    resourceIndicators: {
      getResourceServerInfo: () => ({
        scope: "auwai",
        audience: "auwai",
        accessTokenFormat: "jwt",
      }),
    },
  },
});
server.on("request", provider.callback());
console.log("ready");
