const { createHistogram, monitorEventLoopDelay, timerify } = require('node:perf_hooks');

performance.mark('late', { startTime: 10, detail: { kept: true } });
performance.mark('early', { startTime: 4 });
console.log(performance.measure('between', 'early', 'late').toJSON());
console.log(performance.measure('before', { end: 'late', duration: 3 }).startTime);
console.log(performance.getEntries().map(({ name }) => name));
try {
  performance.measure('lost', 'nowhere');
} catch (error) {
  console.log(error.name);
}

const histogram = createHistogram({ highest: 1000 });
for (const value of [1, 2, 3, 4, 900n, 5000]) histogram.record(value);
const { count, min, mean, exceeds, percentiles, maxBigInt } = histogram;
console.log(count, min, mean, exceeds, percentiles, maxBigInt, histogram.percentile(50));

const observer = new PerformanceObserver((list) => {
  console.log(list.getEntries().map(({ entryType, name, detail }) => [entryType, name, detail]));
  observer.disconnect();
  blockTheLoop();
});
observer.observe({ type: 'mark', buffered: true });
observer.observe({ type: 'function' });
performance.clearMarks();
timerify(function add(left, right) {
  return left + right;
})(1, 2);

function blockTheLoop() {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  let samplesBeforeBlock;
  const timer = setInterval(() => {
    if (delays.count === 0 || delays.count === samplesBeforeBlock) return;
    if (samplesBeforeBlock === undefined) {
      samplesBeforeBlock = delays.count;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
      return;
    }
    clearInterval(timer);
    console.log('saw the block', delays.max >= 39e6, delays.disable(), delays.disable());
  }, 2);
}
