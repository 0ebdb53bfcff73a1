// A million pending timers with 100 different durations, each with its own closure.
let fired = 0,
  sum = 0;
for (let i = 0; i < 1_000_000; i++) {
  setTimeout(
    () => {
      sum += i;
      if (++fired === 1_000_000) console.log(sum);
    },
    1 + ((i * 37) % 100),
  );
}
