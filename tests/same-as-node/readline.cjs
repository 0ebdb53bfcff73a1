// Lines from a stream, and what a terminal is sent while a line is edited.
const readline = require('node:readline');
const { PassThrough, Readable } = require('node:stream');

process.env.TERM = 'xterm';
const KEYS = [
  ...['one two', ' three', '\x1b[D', '\x1b[D', '\x7f', '\x17', '\x01', '\x1bf', '\x0b', '\x19'],
  ...['\r', '\n', 'ap', '\t', '\t', '\t', '\x15', '\x1b[A', '\x1b[B', '漢字😀', '\x02', '\x04'],
  ...'a line that is longer than a row',
  ...['\x1b[H', '\x1b[3~', '\x1bd', '\x05', '\x1f', '\x0c'],
  ...[
    '\x1b[1;5D',
    '\x1bOP',
    '\x1b[15;2~',
    '\x1b[Z',
    '\x1b[3^',
    '\x1b\x1b[C',
    '\x1b[99z',
    '\r',
    '\x04',
  ],
];

function edit() {
  const input = new PassThrough();
  let shown = '';
  const output = Object.assign(new PassThrough(), {
    columns: 24,
    write: (text) => (shown += text),
  });
  const completer = (typed) => [['apple', 'apply', 'applause'], typed];
  const editor = readline.createInterface({ input, output, completer, terminal: true });
  editor.on('line', (line) => console.log('line', line)).on('close', () => console.log('closed'));
  input.on(
    'keypress',
    (text, key) => key.sequence < ' ' && console.log(JSON.stringify([text, key])),
  );
  editor.question('name? ', (answer) => console.log('answer', answer));
  for (const keys of KEYS) {
    input.emit('data', Buffer.from(keys));
    console.log(JSON.stringify([editor.line, editor.cursor, shown]));
    shown = '';
  }
  console.log(editor.history);
}

async function main() {
  edit();
  const bytes = [...Buffer.from('a\r\nb\rc\n\né\u2028last')].map((byte) => Buffer.of(byte));
  const lines = readline.createInterface({ input: Readable.from(bytes), crlfDelay: Infinity });
  console.log(await Array.fromAsync(lines));

  const asker = readline.promises.createInterface({ input: new PassThrough() });
  const answer = asker.question('ready? ');
  asker.write('yes\n');
  console.log(await answer);
  const controller = new AbortController();
  const withdrawn = asker.question('sure? ', { signal: controller.signal });
  controller.abort();
  await withdrawn.catch((error) => console.log(error.name));
  asker.close();
  await asker.question('again? ').catch((error) => console.log(error.code));
}
main();
