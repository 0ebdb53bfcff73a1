// The keys that move the cursor or delete, each up to a landmark in the line.

/** Each is on one side of the cursor, past what its pattern matches going that way. */
export const LANDMARKS = {
  start: [-1, /^.*/s],
  end: [1, /^.*/s],
  previousCharacter: [-1, /^./su],
  nextCharacter: [1, /^./su],
  previousWord: [-1, /^\s*(\w+|[^\w\s]+)?/],
  nextWord: [1, /^(\s+|\w+|[^\w\s]+)\s*/],
} as const;

export type Landmark = keyof typeof LANDMARKS;

function byChord(chords: Record<Landmark, string>): Record<string, Landmark | undefined> {
  const pairs = Object.entries(chords).flatMap(([landmark, list]) =>
    list.split(' ').map((chord) => [chord, landmark]),
  );
  return Object.fromEntries(pairs);
}

export const MOVES = byChord({
  start: 'home ctrl+a',
  end: 'end ctrl+e',
  previousCharacter: 'left ctrl+b',
  nextCharacter: 'right ctrl+f',
  previousWord: 'ctrl+left meta+b',
  nextWord: 'ctrl+right meta+f',
});

export const DELETIONS = byChord({
  start: 'ctrl+u ctrl+shift+backspace',
  end: 'ctrl+k ctrl+shift+delete',
  previousCharacter: 'backspace ctrl+h',
  nextCharacter: 'delete ctrl+d',
  previousWord: 'ctrl+w ctrl+backspace meta+backspace',
  nextWord: 'ctrl+delete meta+d meta+delete',
});
