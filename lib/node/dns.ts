import {
  findAddresses,
  findService,
  HINTS,
  toQuery,
  toServiceAddress,
} from '../internal/dns/lookup.ts';
import { sharedMembers } from '../internal/dns/members.ts';
import { missingArgs } from '../internal/errors.ts';
import { defineLazy } from '../internal/lazy.ts';
import { nextTick } from '../internal/loop/ticks.ts';
import { watching } from '../internal/loop/watchers.ts';
import { promisifyArgs } from '../internal/util/promisify.ts';
import { validateFunction } from '../internal/validate.ts';

function lookup(hostname: unknown, options: unknown, last?: unknown): object {
  const skipsOptions = typeof options === 'function';
  const callback = skipsOptions ? options : last;
  const query = toQuery(hostname, skipsOptions ? undefined : options);
  validateFunction(callback, 'callback');
  findAddresses(query, (error, found) => {
    watching.calling?.(callback);
    if (error) callback(error);
    else if (query.all) callback(null, found);
    else callback(null, found[0].address, found[0].family);
  });
  return {};
}

function lookupService(...args: [address: string, port: unknown, callback: unknown]): object {
  if (args.length !== 3) throw missingArgs('address', 'port', 'callback');
  const [address, port, callback] = args;
  const target = toServiceAddress(address, port);
  validateFunction(callback, 'callback');
  findService(target, callback);
  return {};
}

Object.defineProperty(lookup, promisifyArgs, { value: ['address', 'family'] });
Object.defineProperty(lookupService, promisifyArgs, { value: ['hostname', 'service'] });

const dns = {
  lookup,
  lookupService,
  ...HINTS,
  ...sharedMembers((error, args) => {
    const callback = args.at(-1);
    validateFunction(callback, 'callback');
    nextTick(callback, error);
  }),
};

defineLazy(dns, {
  promises: () => load<typeof import('./dns/promises.ts')>('./dns/promises.ts').default,
});

export default dns;
