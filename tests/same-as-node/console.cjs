const { Console } = console;

console.log();
console.log('plain', 1.5, -0, true, null, undefined, 2n, Symbol('s'));
console.log('%s is %d%%', 'it', 5, 'more');
console.group('group');
console.info('two\nlines', { a: { b: { c: { d: 1 } } } });
console.groupEnd();
console.dir({ a: { b: 1 } }, { depth: 0 });
console.count();
console.count();
console.countReset();
console.count();
console.table([{ a: 1, b: '漢字' }, { a: [1, 2] }, 3]);
console.table(new Map([['key', { a: 1 }]]));
console.table({ row: { a: 1, b: 2 } }, ['b']);

// From here on lines pass through the stream, in order with its own.
const write = process.stdout.write;
process.stdout.write('direct\n');
process.stdout.write = function (text, ...rest) {
  return write.call(this, `> ${text}`, ...rest);
};
console.log('intercepted');

const own = new Console({ stdout: process.stdout, colorMode: true, groupIndentation: 4 });
own.group(1, 'a');
own.assert(false, '%s!', 'loud');
console.log(own instanceof Console, console instanceof Console);
