// Calls share one stack of limited size. A callback from the loop starts on an empty one.
const DEPTH = 100_000;

function descend(level) {
  return level === DEPTH ? level : descend(level + 1);
}

function descendInSteps(level, done) {
  if (level === DEPTH) done(level);
  else setImmediate(descendInSteps, level + 1, done);
}

try {
  descend(0);
} catch (error) {
  console.log(`by calling: ${error}`);
}
descendInSteps(0, (level) => console.log(`through the loop: reached ${level}`));
