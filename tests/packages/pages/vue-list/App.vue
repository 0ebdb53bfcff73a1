<script setup>
import { defineAsyncComponent, nextTick, onMounted, ref, useTemplateRef, watch } from 'vue';

const Tally = defineAsyncComponent(() => import('./Tally.vue'));
const chores = ref([]);
const draft = ref('');
const list = useTemplateRef('list');
const shown = () => [...list.value.children].map((item) => item.textContent).join(', ');

onMounted(async () => {
  chores.value = await (await fetch('chores.json')).json();
});
watch(chores, () => console.log(`list: ${shown()}`), { deep: true, flush: 'post' });

async function add() {
  chores.value.push({ name: draft.value, done: false });
  draft.value = '';
  console.log(`before the tick: ${list.value.children.length} items`);
  await nextTick();
  console.log(`after the tick: ${list.value.children.length} items`);
}
</script>

<template>
  <form @submit.prevent="add"><input id="draft" v-model="draft"></form>
  <ul ref="list">
    <li v-for="chore in chores" :key="chore.name">
      <input :id="chore.name" v-model="chore.done" type="checkbox">{{ chore.name }}{{ chore.done ? ' (done)' : '' }}
    </li>
  </ul>
  <Transition @after-enter="console.log('the tally has faded in')">
    <Tally v-if="chores.some(({ done }) => done)" :chores />
  </Transition>
</template>

<style>
.v-enter-active { transition: opacity 0.1s; }
.v-enter-from { opacity: 0; }
</style>
