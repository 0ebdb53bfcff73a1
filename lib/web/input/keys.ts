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
  if (!/^[a-z\d]$/i.test(name)) return { key: name, code: '', keyCode: 0 };
  const upper = name.toUpperCase();
  const code = `${/\d/.test(name) ? 'Digit' : 'Key'}${upper}`;
  return { key: name, code, keyCode: upper.charCodeAt(0) };
}

/** The keys of a chord such as `Control+a`. */
export const namesIn = (chord: string): string[] => chord.split(/(?<=[^+])\+(?=.)/);

export function isKnownKey(chord: string): boolean {
  return namesIn(chord).every((name) => [...name].length === 1 || keyOf(name).keyCode > 0);
}
