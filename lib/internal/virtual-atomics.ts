// In virtual time each `Atomics` call lets another thread run, and a wait uses the virtual clock.

type Cells = Int32Array<SharedArrayBuffer>;

const native = binding<{
  wait(cells: Cells, offset: number, timeout: number): boolean;
  notify(cells: Cells, offset: number, most: number): number;
  touch(): void;
}>('virtualAtomics');

const offsetOf = (cells: Cells, index: number) => Math.trunc(index || 0) * cells.BYTES_PER_ELEMENT;

// V8's own functions check the arguments, with nothing to wait for and nobody to wake.
const replacements: Record<string, (original: Callback) => Callback> = {
  wait: (original) => (cells: Cells, index: number, value: unknown, timeout?: number) => {
    const at = Number(index);
    if (original(cells, at, value, 0) === 'not-equal') return 'not-equal';
    const ms = Number.isNaN(Number(timeout)) ? Infinity : Math.max(Number(timeout), 0);
    return native.wait(cells, offsetOf(cells, at), ms) ? 'ok' : 'timed-out';
  },
  notify:
    (original) =>
    (cells: Cells, index: number, count = Infinity) => {
      const at = Number(index);
      original(cells, at, 0);
      const most = Math.max(Math.trunc(Number(count)) || 0, 0);
      const woken = native.notify(cells, offsetOf(cells, at), most);
      // Those who called `waitAsync` are still V8's to wake.
      return woken + (original(cells, at, most - woken) as number);
    },
};

export function install(): void {
  const atomics = Atomics as unknown as Record<string, Callback>;
  for (const name of Object.getOwnPropertyNames(atomics)) {
    const original = atomics[name];
    const operation = replacements[name]?.(original) ?? original;
    atomics[name] = new Proxy(original, {
      apply(_target, _self, args) {
        native.touch();
        return operation(...args);
      },
    });
  }
}
