// An async function runs at once, up to its first await. The rest is a microtask, which joins the
// back of the queue as soon as the awaited value is ready.
async function runner(name) {
  console.log(`${name} starts`);
  await undefined;
  console.log(`${name} passes the first mark`);
  await undefined;
  console.log(`${name} finishes`);
}

runner('hare');
Promise.resolve().then(() => console.log('a then, queued between the two'));
runner('tortoise');
console.log('the script ends');
