// Everything that the page shows follows from the part of its URL after `#`, so any view is a link.

export interface Address {
  /** `both`, `replay` or `natural`, in a trace that has two runs. */
  view?: string;
  /** A step's label. */
  step?: string;
  /** The beat within that step, from 1. */
  call?: string;
  /** The chosen line of the console, from 1. */
  line?: string;
  builtins?: 'show';
  later?: 'hide';
  lang?: string;
  theme?: string;
}

/** Moves to another step, and forgets what was chosen within the last. */
export function atStep(step: string, within: Pick<Address, 'call' | 'line'> = {}): Address {
  return { step, call: undefined, line: undefined, ...within };
}

export function parseAddress(hash: string): Address {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

function hashOf(address: Address): string {
  return `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value))}`;
}

export interface Navigation {
  /** Changes the address. The browser's Back button undoes a `jump`, but not a `go`. */
  go(change: Address): void;
  jump(change: Address): void;
  hrefOf(change: Address): string;
}

// Browsers refuse a page that rewrites its URL many times a second.
const SETTLE_MS = 150;

export function followAddress(show: (address: Address) => void): Navigation {
  let address = parseAddress(location.hash);
  let writer: number | undefined;
  const hrefOf = (change: Address) => hashOf({ ...address, ...change });
  const write = () => history.replaceState(null, '', hrefOf({}));
  const adopt = (next: Address) => {
    clearTimeout(writer);
    address = next;
    show(address);
  };
  addEventListener('hashchange', () => adopt(parseAddress(location.hash)));
  return {
    hrefOf,
    go(change) {
      adopt({ ...address, ...change });
      writer = setTimeout(write, SETTLE_MS);
    },
    jump(change) {
      write();
      adopt({ ...address, ...change });
      history.pushState(null, '', hrefOf({}));
    },
  };
}
