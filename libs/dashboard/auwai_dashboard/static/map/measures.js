// What the map can be coloured by, and the steps of its scale.

export const READING = [
  { name: "read", label: "Read", phrase: "read", gaps: "Largest unread areas" },
  { name: "complete", label: "Read in full", phrase: "read in full", gaps: "Most left to finish" },
  { name: "covered", label: "Covered", phrase: "covered", gaps: "Largest uncovered areas" },
].map(keyed);

export const MEASURES = [
  ...READING,
  keyed({
    name: "noted",
    label: "Fresh notes",
    phrase: "with fresh notes",
    gaps: "Largest areas with no fresh note",
  }),
];

export const STEPS = ["None", "Under ⅓", "Under ⅔", "Most", "All"];

/** A chunk has a flag of the measure's name, and a file its tokens in such chunks. */
function keyed(measure) {
  return { ...measure, key: `${measure.name}_tokens` };
}

export function stepOf(node, { key }) {
  return node[key] && 1 + Math.floor((3 * node[key]) / node.tokens);
}
