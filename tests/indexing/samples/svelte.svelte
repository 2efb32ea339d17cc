<script module>
  export const LIMIT = "hidden";
</script>

<script>
  import { levy } from "$lib/tax";

  let count = $state(0);

  // Adds one line.
  function add(line) {
    count += levy(line);
  }
</script>

<svelte:head>
  <script src="/hidden.js" />
  <script type="application/ld+json">{ "hidden": hidden() }</script>
</svelte:head>

{#if count > 1}<button onclick={() => add(hidden)}>Add</button>{/if}
