// A thousand jobs that each sleep a thousand times. With an argument, it installs fake timers.
const options = { toFake: ['setTimeout', 'Date'], loopLimit: Infinity };
const fake = process.argv[2] && require('@sinonjs/fake-timers').install(options);

async function job(id) {
  for (let i = 0; i < 1000; i++) await new Promise((resolve) => setTimeout(resolve, 1000 + id));
}

Promise.all(Array.from({ length: 1000 }, (_, id) => job(id))).then(() => console.log('done'));
if (fake) fake.runAllAsync();
