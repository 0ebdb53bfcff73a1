import {
  findAddresses,
  findService,
  toQuery,
  toServiceAddress,
} from '../../internal/dns/lookup.ts';
import { sharedMembers } from '../../internal/dns/members.ts';
import { missingArgs } from '../../internal/errors.ts';

function lookup(hostname: unknown, options?: unknown): Promise<unknown> {
  const query = toQuery(hostname, options);
  return new Promise((resolve, reject) => {
    findAddresses(query, (error, found) =>
      error ? reject(error) : resolve(query.all ? found : found[0]),
    );
  });
}

function lookupService(...args: [address: string, port: unknown]): Promise<unknown> {
  if (args.length !== 2) throw missingArgs('address', 'port');
  const target = toServiceAddress(...args);
  return new Promise((resolve, reject) => {
    findService(target, (error, hostname, service) =>
      error ? reject(error) : resolve({ hostname, service }),
    );
  });
}

export default { lookup, lookupService, ...sharedMembers((error) => Promise.reject(error)) };
