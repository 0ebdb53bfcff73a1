// What `dns` and `dns/promises` share. Queries straight to a name server need a resolver library
// that bucle does not have, so those functions exist only to say so.
import { unsupported } from '../errors.ts';
import { unsupportedFunctions } from '../unsupported.ts';
import { getDefaultResultOrder, setDefaultResultOrder } from './lookup.ts';

const RECORD_TYPES = '4 6 Any Caa Cname Mx Naptr Ns Ptr Soa Srv Tlsa Txt'.split(' ');
const QUERIES = ['resolve', 'reverse', ...RECORD_TYPES.map((type) => `resolve${type}`)];
const ERROR_NAMES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY
  BADRESP CONNREFUSED TIMEOUT FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED
  LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`.split(/\s+/);

const refusal = (name: string) => unsupported(`dns.${name}; dns.lookup is supported`);

/** `refuse` hands a query's error to its caller, in the module's own style. */
export function sharedMembers(refuse: (error: Error, args: unknown[]) => unknown) {
  const resolving = Object.fromEntries([
    ...QUERIES.map((name) => [name, (...args: unknown[]) => refuse(refusal(name), args)]),
    ...Object.entries(unsupportedFunctions('dns', 'getServers setServers')),
  ]);
  class Resolver {
    /** No query is ever outstanding. */
    cancel(): void {}
  }
  Object.assign(Resolver.prototype, resolving, unsupportedFunctions('dns', 'setLocalAddress'));
  return {
    Resolver,
    getDefaultResultOrder,
    setDefaultResultOrder,
    EOF: 'EOF',
    ...(Object.fromEntries(ERROR_NAMES.map((name) => [name, `E${name}`])) as object),
    ...(resolving as object),
  };
}
