// The value that keyframes give a property at some progress.
// https://drafts.csswg.org/web-animations-1/#keyframes-section

type Stop = [offset: number, value: string];
/** The stops of each property, by its name in CSS. */
export type Tracks = Map<string, Stop[]>;

const NUMBER = /-?\d*\.?\d+(?:e-?\d+)?/g;
const CURVES = new Map([
  ['ease', [0.25, 0.1, 0.25, 1]],
  ['ease-in', [0.42, 0, 1, 1]],
  ['ease-out', [0, 0, 0.58, 1]],
  ['ease-in-out', [0.42, 0, 0.58, 1]],
]);

const numbersIn = (text: string) => (text.match(NUMBER) ?? []).map(Number);

export function ease(easing: string, progress: number): number {
  if (progress <= 0 || progress >= 1) return progress;
  if (easing.startsWith('step')) {
    const [steps = 1] = numbersIn(easing);
    return (Math.floor(progress * steps) + (easing.includes('start') ? 1 : 0)) / steps;
  }
  const curve = easing.startsWith('cubic-bezier') ? numbersIn(easing) : CURVES.get(easing);
  if (!curve) return progress;
  const bezier = (t: number, first: number, second: number) =>
    3 * t * (1 - t) * ((1 - t) * first + t * second) + t ** 3;
  let t = 0.5;
  for (let step = 0.25; step > 1e-7; step /= 2)
    t += bezier(t, curve[0], curve[2]) < progress ? step : -step;
  return bezier(t, curve[1], curve[3]);
}

/** Two values can be blended if they differ only in their numbers. */
const canBlend = (from: string, to: string): boolean =>
  from.replace(NUMBER, '0') === to.replace(NUMBER, '0');

function blend(from: string, to: string, share: number): string {
  if (!canBlend(from, to)) return share < 0.5 ? from : to;
  const ends = numbersIn(to);
  const between = (start: string) => +start + (ends.shift()! - +start) * share;
  return from.replace(NUMBER, (start) => `${+between(start).toPrecision(6)}`);
}

/** `keyframes` is a list of frames, or an object with a list for each property. */
export function tracksOf(keyframes: unknown): Tracks {
  const tracks: Tracks = new Map();
  const spread = (index: number, { length }: unknown[]) => (length > 1 ? index / (length - 1) : 1);
  const add = (name: string, offset: number, value: unknown) => {
    const property = name.startsWith('--') ? name : name.replace(/[A-Z]/g, '-$&').toLowerCase();
    tracks.set(property, [...(tracks.get(property) ?? []), [offset, `${value}`]]);
  };
  const frames = [keyframes ?? []].flat() as Record<string, unknown>[];
  frames.forEach(({ offset, easing: _, composite: __, ...values }, index) => {
    for (const [name, value] of Object.entries(values)) {
      if (!Array.isArray(value)) add(name, Number(offset ?? spread(index, frames)), value);
      else for (const [at, each] of value.entries()) add(name, spread(at, value), each);
    }
  });
  for (const stops of tracks.values()) stops.sort((a, b) => a[0] - b[0]);
  return tracks;
}

/** `below` stands in for a missing first or last stop. */
export function valueAt(stops: Stop[], progress: number, below: string): string {
  const [start, from] = stops.findLast(([offset]) => offset <= progress) ?? [0, below];
  const [end, to] = stops.find(([offset]) => offset > progress) ?? [1, below];
  return start === end ? from : blend(from, to, (progress - start) / (end - start));
}
