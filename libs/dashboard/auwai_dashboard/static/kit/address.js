// What is on show is kept in the address's fragment, so that any view is a link.

export function place() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** A link to this place with some changes. Null removes a key. */
export function link(changes, from = place()) {
  const entries = Object.entries({ ...from, ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`.replaceAll("%2F", "/");
}

/** A link to another view of the same repository. */
export function linkTo(view, details = {}) {
  return link(details, { repo: place().repo, view });
}

export function go(href) {
  location.hash = href;
}

/** As `go`, but Back skips the place that is left. */
export function amend(href) {
  location.replace(href);
}
