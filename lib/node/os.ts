import { Buffer } from '../internal/buffer/buffer.ts';
import { constants } from '../internal/os/constants.ts';
import { process } from '../internal/process/object.ts';
import { failureInfo, wrappingError } from '../internal/system-error.ts';
import { validateInt32 } from '../internal/validate.ts';

interface Address {
  name: string;
  address: string;
  netmask: string;
  mac: Uint8Array;
  internal: boolean;
  scopeid?: number;
}
type User = Record<'uid' | 'gid', number> & Record<'username' | 'homedir' | 'shell', string>;

const native = binding<{
  hostname(): string | number;
  homedir(): string | number;
  systemName(): Record<'type' | 'release' | 'version' | 'machine', string>;
  cpus(): object[];
  interfaces(): Address[] | number;
  user(): User | number;
  loadavg(): number[];
  uptime(): number;
  getPriority(pid: number): [status: number, priority: number];
  setPriority(pid: number, priority: number): number;
  freemem(): number;
  totalmem(): number;
  availableParallelism(): number;
}>('os');

function checked<T>(answer: T | number, syscall: string): T {
  if (typeof answer !== 'number' || answer >= 0) return answer as T;
  throw wrappingError('ERR_SYSTEM_ERROR', 'A system error occurred', failureInfo(answer, syscall));
}

function prefixLength(netmask: string): number {
  const radix = netmask.includes(':') ? 16 : 10;
  const bits = netmask
    .split(/[.:]/)
    .map((group) => Number.parseInt(group || '0', radix).toString(2));
  return bits.join('').replaceAll('0', '').length;
}

function networkInterfaces(): Record<string, object[]> {
  const found: Record<string, object[]> = {};
  for (const entry of checked(native.interfaces(), 'uv_interface_addresses')) {
    const { name, address, netmask, mac, internal, scopeid } = entry;
    found[name] ??= [];
    found[name].push({
      address,
      netmask,
      family: scopeid === undefined ? 'IPv4' : 'IPv6',
      mac: mac.toHex().replace(/..\B/g, '$&:'),
      internal,
      cidr: `${address}/${prefixLength(netmask)}`,
      ...(scopeid !== undefined && { scopeid }),
    });
  }
  return found;
}

function userInfo(options?: { encoding?: string }): object {
  const encoding = options?.encoding;
  const encode = (text: string) => {
    if (encoding === 'buffer') return Buffer.from(text);
    return Buffer.isEncoding(encoding) ? Buffer.from(text).toString(encoding) : text;
  };
  const { uid, gid, username, homedir, shell } = checked(native.user(), 'uv_os_get_passwd');
  const names = { username: encode(username), homedir: encode(homedir), shell: encode(shell) };
  return { __proto__: null, uid, gid, ...names };
}

function tmpdir(): string {
  const { env } = process;
  const folder = env.TMPDIR || env.TMP || env.TEMP || '/tmp';
  return folder.length > 1 && folder.endsWith('/') ? folder.slice(0, -1) : folder;
}

function getPriority(pid = 0): number {
  validateInt32(pid, 'pid');
  const [status, priority] = native.getPriority(pid);
  checked(status, 'uv_os_getpriority');
  return priority;
}

function setPriority(pid: number, priority?: number): void {
  if (priority === undefined) [pid, priority] = [0, pid];
  validateInt32(pid, 'pid');
  validateInt32(priority, 'priority', -20, 19);
  checked(native.setPriority(pid, priority), 'uv_os_setpriority');
}

const facts = {
  arch: () => process.arch,
  availableParallelism: () => native.availableParallelism(),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: () => native.freemem(),
  homedir: () => checked(native.homedir(), 'uv_os_homedir'),
  hostname: () => checked(native.hostname(), 'uv_os_gethostname'),
  machine: () => native.systemName().machine,
  platform: () => process.platform,
  release: () => native.systemName().release,
  tmpdir,
  totalmem: () => native.totalmem(),
  type: () => native.systemName().type,
  uptime: () => native.uptime(),
  version: () => native.systemName().version,
};
// Programs write `${os.hostname}` and get away with it on Node.
for (const fact of Object.values(facts))
  Object.assign(fact, { [Symbol.toPrimitive]: () => fact() });

const { cpus, loadavg } = native;
const os = { ...facts, cpus, loadavg, networkInterfaces, userInfo, getPriority, setPriority };

export default Object.defineProperties(os, {
  constants: { value: constants, enumerable: true },
  EOL: { value: '\n', enumerable: true, configurable: true },
  devNull: { value: '/dev/null', enumerable: true, configurable: true },
});
