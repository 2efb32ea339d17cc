// What the browser keeps between visits. One that blocks storage throws, and then nothing is kept.

export function recall(name) {
  return ifAllowed(() => sessionStorage[`auwai.${name}`] ?? localStorage[`auwai.${name}`]);
}

/** For this tab alone, unless it is `lasting`. */
export function remember(name, value, { lasting }) {
  ifAllowed(() => (lasting ? localStorage : sessionStorage).setItem(`auwai.${name}`, value));
}

export function forget(name) {
  ifAllowed(() => [sessionStorage, localStorage].forEach((it) => it.removeItem(`auwai.${name}`)));
}

/** `listener` hears when another tab changes something that is `lasting`. */
export function onChange(name, listener) {
  addEventListener("storage", (event) => event.key === `auwai.${name}` && listener());
}

function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
