// Random `--input` files. FUZZ_SEED and FUZZ_ROUNDS give a longer search.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pageOf, runPage } from './support/page.mjs';
import { randomFrom } from './support/random.cjs';

const { FUZZ_SEED = '1', FUZZ_ROUNDS = '12' } = process.env;
const below = randomFrom(Math.imul(Number(FUZZ_SEED), 2654435761));
const oneOf = (list) => list[below(list.length)];
const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
const gap = () => oneOf([' ', ' ', '  ', '\t', '\u00a0']);
const margin = () => oneOf(['', '', gap()]);

const PAGE = pageOf(
  `const say = console.log;
  onclick = ({ target }) => say('click', target.localName);
  oninput = ({ data }) => say('input', data);
  onkeyup = ({ key }) => key.length > 1 && say('key', key);
  onwheel = () => say('wheel');
  onresize = () => say('resize', innerWidth, innerHeight);`,
  '<button>ok</button><input>',
);
const play = (t, input) =>
  runPage(t, { 'page.html': PAGE, 'user.input': input }, ['--clock', 'virtual']);

/** Each gives the words of an action, and what the page prints for it. */
const ACTIONS = [
  () => [['click', oneOf(['button', 'body > button', ':is(a, button)'])], ['click button']],
  () => [['hover', 'input'], []],
  () => [['scroll', oneOf(['0', '12.5'])], ['wheel']],
  () => [['show'], []],
  (index) => [['resize', `${300 + index}`, '200'], [`resize ${300 + index} 200`]],
  (_, key = oneOf(['Escape', 'F2', 'ArrowDown'])) => [['key', 'input', key], [`key ${key}`]],
  (_, text = some(4, () => oneOf([...'a#é😀 \\"\u2028']))) => [
    ['type', `input ${text.join('')}`],
    text.map((character) => `input ${character}`),
  ],
];

function randomAction(_, index) {
  const [words, printed] = oneOf(ACTIONS)(index);
  const time = `${100 * index}${oneOf(['', '.5'])}`;
  const line = margin() + [time, ...words].join(gap()) + (words[0] === 'type' ? '' : margin());
  return { lines: [...oneOf([[], [margin()], [`${margin()}# 5 click`]]), line], printed };
}

const ENCODINGS = [
  (text) => text,
  (text) => `\ufeff${text}`,
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
];

function save(lines) {
  const ending = oneOf(['\n', '\r\n', '\r']);
  return oneOf(ENCODINGS)(lines.join(ending) + oneOf(['', ending]));
}

const JUNK = [...'\0\u2028😀#[(:+-.\\ x', '', '', '9'.repeat(400), 'constructor', '__proto__'];

function damage(line) {
  const characters = [...line];
  return characters.toSpliced(below(characters.length), below(4), oneOf(JUNK)).join('');
}

test('a file means the same however it is spaced and saved', async (t) => {
  for (let round = 0; round < FUZZ_ROUNDS; round++) {
    const actions = some(12, randomAction);
    const lines = actions.flatMap((action) => action.lines);
    const result = await play(t, save(lines));
    const expected = [actions.flatMap((action) => action.printed), '', 0];
    assert.deepEqual([result.lines, result.stderr, result.code], expected, JSON.stringify(lines));
  }
});

test('a damaged line is played, or named by its number', async (t) => {
  let refused = 0;
  for (let round = 0; round < 2 * FUZZ_ROUNDS; round++) {
    const lines = some(3, randomAction).flatMap((action) => action.lines);
    lines.push(damage(randomAction(null, lines.length).lines.at(-1)));
    const { stdout, stderr, code } = await play(t, save(lines));
    const seen = JSON.stringify({ lines, stderr, code });
    const message = new RegExp(`^bucle: user\\.input:${lines.length}: [^\\n]+\\n$`);
    assert.match(stderr, code === 0 ? /^$/ : message, seen);
    assert.equal(code === 1, stderr.includes('nothing matches'), seen);
    if (code !== 2) continue;
    assert.equal(stdout, '', seen);
    refused++;
  }
  assert.ok(refused > 0);
});
