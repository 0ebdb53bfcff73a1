// The shortest edit script, from Myers's "An O(ND) Difference Algorithm and Its Variations".
import { validateString } from '../validate.ts';

/** 1 is only in the actual value, -1 only in the expected one and 0 in both. */
export type Edit = [side: 1 | 0 | -1, item: string];
type Same = (actual: string, expected: string) => boolean;

// Memory grows with the square of this. Beyond it the two have little in common anyway.
const MAX_DISTANCE = 3000;

/** Row `d` holds how far into `actual` each diagonal from -d to d gets with `d` edits. */
const reach = (rows: Int32Array[], d: number, diagonal: number) => rows[d][(diagonal + d) / 2];
const comesFromAbove = (rows: Int32Array[], d: number, diagonal: number) =>
  diagonal === -d ||
  (diagonal !== d && reach(rows, d - 1, diagonal - 1) < reach(rows, d - 1, diagonal + 1));

function search(actual: ArrayLike<string>, expected: ArrayLike<string>, same: Same) {
  const rows: Int32Array[] = [];
  for (let d = 0; d <= MAX_DISTANCE; d++) {
    rows.push(new Int32Array(d + 1));
    for (let diagonal = -d; diagonal <= d; diagonal += 2) {
      let x = 0;
      if (d > 0) {
        x = comesFromAbove(rows, d, diagonal)
          ? reach(rows, d - 1, diagonal + 1)
          : reach(rows, d - 1, diagonal - 1) + 1;
      }
      while (
        x < actual.length &&
        x - diagonal < expected.length &&
        same(actual[x], expected[x - diagonal])
      )
        x++;
      rows[d][(diagonal + d) / 2] = x;
      if (x >= actual.length && x - diagonal >= expected.length) return rows;
    }
  }
  return undefined;
}

export function editsBetween(
  actual: ArrayLike<string>,
  expected: ArrayLike<string>,
  same: Same = Object.is,
): Edit[] {
  const rows = search(actual, expected, same);
  if (!rows) {
    return [
      ...Array.from(actual, (item): Edit => [1, item]),
      ...Array.from(expected, (item): Edit => [-1, item]),
    ];
  }
  const edits: Edit[] = [];
  let x = actual.length;
  let y = expected.length;
  for (let d = rows.length - 1; d >= 0; d--) {
    const above = d > 0 && comesFromAbove(rows, d, x - y);
    const start =
      d === 0 ? 0 : above ? reach(rows, d - 1, x - y + 1) : reach(rows, d - 1, x - y - 1) + 1;
    for (; x > start; x--, y--) {
      // Lines may match though only one ends in a comma.
      edits.push([0, actual[x - 1].endsWith(',') ? actual[x - 1] : expected[y - 1]]);
    }
    if (d > 0) edits.push(above ? [-1, expected[--y]] : [1, actual[--x]]);
  }
  return edits.reverse();
}

/** `util.diff`. */
export function diff(actual: string | string[], expected: string | string[]): Edit[] {
  if (actual === expected) return [];
  for (const [name, value] of Object.entries({ actual, expected })) {
    if (!Array.isArray(value)) validateString(value, name);
    else for (const [index, item] of value.entries()) validateString(item, `${name}[${index}]`);
  }
  return editsBetween(actual, expected);
}
