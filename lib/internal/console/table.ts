// The text of `console.table`.
import { Buffer } from '../buffer/buffer.ts';
import { formatter } from '../inspect.ts';
import { introspection } from '../util/introspection.ts';
import { isMap, isMapIterator, isSet, isSetIterator, isTypedArray } from '../util/types.ts';

/** A heading and its cells, of which some may be missing. */
type Column = [heading: string, cells: string[]];
type Show = (value: unknown) => string;

function draw(columns: Column[]): string {
  const { getStringWidth } = formatter();
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((widest, cell) => Math.max(widest, getStringWidth(cell)), getStringWidth(heading)),
  );
  const rule = (left: string, middle: string, right: string) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const row = (pick: (column: Column) => string | undefined) => {
    const padded = columns.map((column, index) => {
      const cell = pick(column) ?? '';
      return cell + ' '.repeat(widths[index] - getStringWidth(cell));
    });
    return `│ ${padded.join(' │ ')} │`;
  };
  const body = columns[0][1].map((_, index) => row(([, cells]) => cells[index]));
  return [
    rule('┌', '┬', '┐'),
    row(([heading]) => heading),
    rule('├', '┼', '┤'),
    ...body,
    rule('└', '┴', '┘'),
  ].join('\n');
}

function collectionColumns(data: object, show: Show): Column[] | undefined {
  let items: unknown[];
  let arePairs = isMap(data);
  if (isMap(data)) items = [...data].flat();
  else if (isSet(data)) items = [...data];
  else if (isMapIterator(data) || isSetIterator(data)) {
    [items, arePairs] = introspection.previewEntries(data, true) as [unknown[], boolean];
    arePairs &&= isMapIterator(data);
  } else return undefined;
  const cells = items.map(show);
  const everyOther = (parity: number) => cells.filter((_, index) => index % 2 === parity);
  const columns: Column[] = arePairs
    ? [
        ['Key', everyOther(0)],
        ['Values', everyOther(1)],
      ]
    : [['Values', cells]];
  return [['(iteration index)', columns[0][1].map((_, index) => show(index))], ...columns];
}

function recordColumns(data: object, wanted: string[] | undefined, show: Show): Column[] {
  const named: Record<string, string[]> = Object.create(null);
  const primitives: string[] = [];
  for (const [row, item] of Object.values(data).entries()) {
    const isPrimitive = Object(item) !== item;
    if (isPrimitive && !wanted) primitives[row] = show(item);
    for (const key of wanted ?? (isPrimitive ? [] : Object.keys(item))) {
      named[key] ??= [];
      if (!isPrimitive && Object.hasOwn(item, key)) named[key][row] = show(item[key]);
    }
  }
  const columns: Column[] = [['(index)', Object.keys(data)], ...Object.entries(named)];
  return primitives.length > 0 ? [...columns, ['Values', primitives]] : columns;
}

export function formatTable(data: object, wanted: string[] | undefined, options: object): string {
  const show: Show = (value) => {
    const isList = Array.isArray(value) || (isTypedArray(value) && !Buffer.isBuffer(value));
    const isWide =
      typeof value === 'object' && value !== null && !isList && Object.keys(value).length > 2;
    const brief = {
      depth: isWide ? -1 : 0,
      maxArrayLength: 3,
      breakLength: Number.POSITIVE_INFINITY,
    };
    return formatter().inspect(value, { ...brief, ...options });
  };
  return draw(collectionColumns(data, show) ?? recordColumns(data, wanted, show));
}
