// What the map can be coloured by, and the steps of its scale.

export const MEASURES = [
  { name: "read", key: "read_tokens", label: "Read", gaps: "Largest unread areas" },
  { name: "complete", key: "complete_tokens", label: "Read in full", gaps: "Most left to finish" },
  { name: "covered", key: "covered_tokens", label: "Covered", gaps: "Largest uncovered areas" },
];

export const STEPS = ["None", "Under ⅓", "Under ⅔", "Most", "All"];

export function measureNamed(name) {
  return MEASURES.find((measure) => measure.name === name) ?? MEASURES[0];
}

export function stepOf(node, { key }) {
  return node[key] && 1 + Math.floor((3 * node[key]) / node.tokens);
}
