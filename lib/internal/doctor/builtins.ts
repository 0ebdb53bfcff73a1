// The engine cannot interrupt native code for a sample, so built-ins that may run long report in.
import { isLoaded, loadModule, loadPublic } from '../../boot.ts';
import { defineLazy } from '../lazy.ts';
import { native } from './native.ts';

const { apply } = Reflect;
const { takeSample } = native;

function blocking(original: Callback, api: string, twin: string): Callback {
  const call = native.nameBlockingCall(api, twin);
  return new Proxy(original, {
    apply(_, receiver, args) {
      const isOutermost = native.enterBlockingCall(call);
      try {
        return apply(original, receiver, args);
      } finally {
        if (isOutermost) native.leaveBlockingCall();
      }
    },
  });
}

/** Makes `owner[name]` a blocking call, for which the advice is to use `twin`. */
export function watchBlocking(owner: object, ownerName: string, name: string, twin: string): void {
  const { value, get } = Object.getOwnPropertyDescriptor(owner, name)!;
  const watched = () => blocking(value ?? get!(), `${ownerName}.${name}`, twin);
  if (get) defineLazy(owner, { [name]: watched });
  else if (value) Reflect.set(owner, name, watched());
}

export function watchNodeBuiltins(): void {
  for (const module of ['fs', 'crypto', 'zlib', 'child_process']) {
    const exports = loadPublic(module) as object;
    for (const name of Object.keys(exports)) {
      const twin = name.replace(/Sync$/, '');
      if (twin !== name && twin in exports)
        watchBlocking(exports, module, name, `${module}.${twin}`);
    }
  }
  for (const name of ['randomBytes', 'sign', 'verify']) {
    watchBlocking(loadPublic('crypto') as object, 'crypto', name, `crypto.${name} with a callback`);
  }
}

/** By name, since only the Electron host's image has the module. */
export function watchElectronWindow(): void {
  const id = 'electron/window/ipc';
  if (!isLoaded(id)) return;
  const ipc = Object.getPrototypeOf(loadModule(id).ipcRenderer);
  watchBlocking(ipc, 'ipcRenderer', 'sendSync', 'ipcRenderer.invoke');
  watchNodeBuiltins();
}

/** A sample that falls in one of these would otherwise wait, and land on a later line. */
export function watchLongBuiltins(): void {
  const sampledOnReturn: ProxyHandler<Callback> = {
    apply(original, receiver, args) {
      const result = apply(original, receiver, args);
      takeSample();
      return result;
    },
  };
  const builtins: [owner: object, names: string[]][] = [
    [JSON, ['parse', 'stringify']],
    [Array.prototype, ['sort', 'toSorted']],
    [Object.getPrototypeOf(Int8Array.prototype), ['sort', 'toSorted']],
    [BigInt.prototype, ['toString']],
  ];
  for (const [owner, names] of builtins) {
    for (const name of names) {
      Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), sampledOnReturn));
    }
  }
}
