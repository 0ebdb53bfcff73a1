<script setup>
import { onMounted, useTemplateRef } from 'vue';

defineProps({ chores: Array });
const line = useTemplateRef('line');
onMounted(() => console.log(`${line.value.textContent}, ${line.value.offsetHeight}px high`));
</script>

<template>
  <p ref="line">{{ chores.filter(({ done }) => done).length }} of {{ chores.length }} done</p>
</template>

<style scoped>
p { height: 40px; }
</style>
