/** The first index below `length` that passes `test`, or `length`. Once it passes, it must go on. */
export function firstWhere(length: number, test: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many of the sorted values are below `value`. */
export function countBelow(sorted: ArrayLike<number>, value: number): number {
  return firstWhere(sorted.length, (index) => sorted[index] >= value);
}

/** The rows of a sorted column that hold `value`: from the first up to, but not including, the second. */
export function rowsWith(sorted: ArrayLike<number>, value: number): [number, number] {
  return [countBelow(sorted, value), countBelow(sorted, value + 1)];
}

export function range(begin: number, end: number): number[] {
  return Array.from({ length: end - begin }, (_, offset) => begin + offset);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}
