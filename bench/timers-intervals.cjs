// Heartbeats with arguments, each of which pushes back its connection's idle timer.
const { scaled } = require('./support/scale.cjs');

const BEATS = scaled(50);
let beats = 0;
function beat(connection) {
  beats++;
  connection.idle.refresh();
  if (++connection.beats < BEATS) return;
  clearInterval(connection.heart);
  clearTimeout(connection.idle);
}
for (let id = 0; id < 40_000; id++) {
  const connection = { beats: 0, idle: setTimeout(() => console.log('idle'), 60_000).unref() };
  connection.heart = setInterval(beat, 1 + (id % 2), connection);
}
process.on('exit', () => console.log(beats));
