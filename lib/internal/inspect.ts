// `util.inspect` and `util.format` for modules in the snapshot, loaded only when first needed.

interface Formatter {
  inspect(value: unknown, options?: object): string;
  format(...args: unknown[]): string;
}

const formatter = () => load<Formatter>('node-inspect-extracted');

export const inspectCustom = Symbol.for('nodejs.util.inspect.custom');
export const inspect: Formatter['inspect'] = (value, options = {}) =>
  formatter().inspect(value, options);
export const format: Formatter['format'] = (...args) => formatter().format(...args);
