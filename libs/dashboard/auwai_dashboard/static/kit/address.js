// What is on show is kept in the address's fragment, so that any view is a link.

export function place() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** A link to this place with some changes. Null removes a key. */
export function link(changes, from = place()) {
  const entries = Object.entries({ ...from, ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`.replaceAll("%2F", "/");
}

/** A link to a view of the same repository, at the same branch or snapshot unless one is given. */
export function linkTo(view, details = {}, { branch, snapshot } = place()) {
  return link({ repo: place().repo, view, branch, snapshot }, { repo: "", view: "", ...details });
}

export function go(href) {
  location.hash = href;
}

/** As `go`, but Back skips the place that is left. */
export function amend(href) {
  location.replace(href);
}
