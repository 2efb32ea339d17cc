<template>
  <!-- <script>function hiddenInComment() {}</script> -->
  <p :title="hiddenLabel()">Café ☕ function hidden() {}</p>
</template>

<script lang="ts">
export interface Props { limit: number }
</script>

<script setup lang="ts" generic="T extends Array<string>">
import { ref } from "vue"
import Line from "./Line.vue"

/** The lines in the cart. */
const lines = ref<T[]>([]) // hidden

/** Adds up the lines. */
function total(currency: string): number {
  return sum(lines.value, import.meta.env.VITE_RATE) // TODO: add tax
}
</script>

<style>
.hidden { color: var(--hidden); }
</style>
