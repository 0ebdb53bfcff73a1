// The microtask queue is emptied after every task, even between two timers that are both due.
function order(dish) {
  console.log(`task: cook the ${dish}`);
  queueMicrotask(() => {
    console.log(`  microtask: plate the ${dish}`);
    queueMicrotask(() => console.log(`  microtask: serve the ${dish}`));
  });
}

setTimeout(order, 0, 'soup');
setTimeout(order, 0, 'fish');
Promise.resolve().then(() => console.log('  microtask: lay the table'));
console.log('script: take the orders');
