// A timer or a listener that outlives its owner goes on running, and keeps all that it refers to.
// Take out the last line, and try: bucle doctor --for 1s leaks.cjs
const { EventEmitter } = require('node:events');

const prices = new EventEmitter();
const timersOpen = () => process.getActiveResourcesInfo().filter((type) => type === 'Timeout');

function openPanel(name) {
  const show = (price) => console.log(`  the ${name} panel shows ${price}`);
  const refresh = setInterval(() => prices.emit('wanted'), 1000);
  prices.on('price', show);
  return function close() {
    clearInterval(refresh);
    prices.off('price', show);
  };
}

const closeTidy = openPanel('tidy');
const closeForgotten = openPanel('forgotten');
closeTidy();

console.log(`timers: ${timersOpen().length}, listeners: ${prices.listenerCount('price')}`);
prices.emit('price', 42);
closeForgotten();
