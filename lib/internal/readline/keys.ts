// Names the key that a terminal's characters stand for.

export interface Key {
  sequence?: string;
  name?: string;
  ctrl?: boolean;
  meta?: boolean;
  shift?: boolean;
  code?: string;
}

export const ESCAPE = '\x1b';

/** What follows the escape character for each key, in xterm, rxvt, PuTTY and the Linux console. */
const CODES: Record<string, string> = {
  up: '[A OA',
  down: '[B OB',
  right: '[C OC',
  left: '[D OD',
  clear: '[E OE',
  end: '[F OF [4~ [8~',
  home: '[H OH [1~ [7~',
  insert: '[2~',
  delete: '[3~',
  pageup: '[5~ [[5~',
  pagedown: '[6~ [[6~',
  f1: '[P OP [11~ [[A',
  f2: '[Q OQ [12~ [[B',
  f3: '[R OR [13~ [[C',
  f4: '[S OS [14~ [[D',
  f5: '[15~ [[E',
  f6: '[17~',
  f7: '[18~',
  f8: '[19~',
  f9: '[20~',
  f10: '[21~',
  f11: '[23~',
  f12: '[24~',
  'paste-start': '[200~',
  'paste-end': '[201~',
};

const byCode = new Map<string, Key>([['[Z', { name: 'tab', shift: true }]]);
for (const [name, codes] of Object.entries(CODES)) {
  for (const code of codes.split(' ')) {
    byCode.set(code, { name });
    // rxvt shows Shift and Ctrl by a variation of the code.
    if (/^\[[A-E]$/.test(code)) {
      byCode.set(code.toLowerCase(), { name, shift: true });
      byCode.set(`O${code[1].toLowerCase()}`, { name, ctrl: true });
    } else if (/^\[[235-8]~$/.test(code)) {
      byCode.set(
        code.replace('~', () => '$'),
        { name, shift: true },
      );
      byCode.set(code.replace('~', '^'), { name, ctrl: true });
    }
  }
}

const SINGLES: Record<string, string> = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  [ESCAPE]: 'escape',
  ' ': 'space',
};

/** Escape characters have been taken off the front. */
const UNFINISHED = /^(|O\d?|\[\[?\d{0,3}(;\d?)?)$/;

/** Whether more characters could still make `sequence` a different key. */
export function isUnfinished(sequence: string): boolean {
  return sequence[0] === ESCAPE && UNFINISHED.test(afterEscapes(sequence));
}

const afterEscapes = (sequence: string) => sequence.slice(sequence[1] === ESCAPE ? 2 : 1);

function functionKey(body: string): Key {
  const [, opening, rest] = /^(O|\[\[?)(.*)$/s.exec(body)!;
  const numbered = /^(\d\d?|\d{3}(?=~))(?:;(\d))?([~^$])$/.exec(rest);
  const lettered = /^(?:(?:\d;)?(\d))?([A-Za-z])$/.exec(rest);
  const code = opening + (numbered ? numbered[1] + numbered[3] : (lettered?.[2] ?? rest));
  const modifiers = Number(numbered?.[2] ?? lettered?.[1] ?? 1) - 1;
  return {
    name: 'undefined',
    shift: (modifiers & 1) !== 0,
    meta: (modifiers & 10) !== 0,
    ctrl: (modifiers & 4) !== 0,
    code,
    ...byCode.get(code),
  };
}

function plainKey(character: string, isEscaped: boolean): Key {
  if (character === '') return { name: 'escape', meta: true };
  if (Object.hasOwn(SINGLES, character)) return { name: SINGLES[character], meta: isEscaped };
  if (!isEscaped && character <= '\x1a') {
    return { name: String.fromCharCode(character.charCodeAt(0) + 0x60), ctrl: true };
  }
  if (!/^[0-9A-Za-z]$/.test(character)) return { meta: isEscaped };
  return { name: character.toLowerCase(), shift: /[A-Z]/.test(character), meta: isEscaped };
}

export function keyFor(sequence: string): Key {
  const isEscaped = sequence[0] === ESCAPE;
  const body = isEscaped ? afterEscapes(sequence) : sequence;
  const key = isEscaped && /^[O[]/.test(body) ? functionKey(body) : plainKey(body, isEscaped);
  return { sequence, name: undefined, ctrl: false, meta: false, shift: false, ...key };
}
