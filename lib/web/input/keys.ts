// The keys of a US keyboard.

export interface Key {
  key: string;
  code: string;
  keyCode: number;
}

const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

/** The two characters on each key that is not a letter. */
const SIGNS: [characters: string, code: string, keyCode: number][] = [
  ...[...')!@#$%^&*('].map((sign, digit): [string, string, number] => [
    digit + sign,
    `Digit${digit}`,
    48 + digit,
  ]),
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  [`'"`, 'Quote', 222],
];

export const MODIFIERS: Record<string, string> = {
  Shift: 'shiftKey',
  Control: 'ctrlKey',
  Alt: 'altKey',
  Meta: 'metaKey',
};

/** `name` is a character, or a name such as `Enter`. */
export function keyOf(name: string): Key {
  if (name === 'Space' || name === ' ') return { key: ' ', code: 'Space', keyCode: 32 };
  if (Object.hasOwn(NAMED, name)) {
    return { key: name, code: name in MODIFIERS ? `${name}Left` : name, keyCode: NAMED[name] };
  }
  const upper = name.toUpperCase();
  if (/^[a-z]$/i.test(name))
    return { key: name, code: `Key${upper}`, keyCode: upper.charCodeAt(0) };
  const [, code = '', keyCode = 0] = SIGNS.find(([signs]) => [...signs].includes(name)) ?? [];
  return { key: name, code, keyCode };
}

/** The keys of a chord such as `Control+a`. */
export const namesIn = (chord: string): string[] => chord.split(/(?<=[^+])\+(?=.)/);

export function isKnownKey(chord: string): boolean {
  return namesIn(chord).every((name) => [...name].length === 1 || keyOf(name).keyCode > 0);
}
