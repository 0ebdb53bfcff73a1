// Gives `process` its members.
import { loadPublic } from '../../boot.ts';
import { unsupported } from '../errors.ts';
import { hasOption, launch } from '../launch.ts';
import { nextTick } from '../loop/ticks.ts';
import { isBuiltin } from '../modules/builtins.ts';
import { fileError } from '../system-error.ts';
import { unsupportedFunctions } from '../unsupported.ts';
import { toPermissions, validateString } from '../validate.ts';
import { env } from './env.ts';
import { exit, exitCodeProperty, reallyExit } from './exit.ts';
import { nativeProcess } from './native.ts';
import { process } from './object.ts';
import { signalMembers } from './signals.ts';
import { defineStandardStreams } from './stdio.ts';
import {
  hasUncaughtExceptionCaptureCallback,
  offerToProgram,
  setUncaughtExceptionCaptureCallback,
} from './uncaught.ts';
import { usageMembers } from './usage.ts';
import { emitWarning, printWarning } from './warnings.ts';

const { versions, arch } = binding<{ versions(): Record<string, string>; arch(): string }>(
  'identity',
);

function cwd(): string {
  const folder = nativeProcess.cwd();
  if (typeof folder === 'number') throw fileError(folder, 'uv_cwd');
  return folder;
}

function chdir(folder: string): void {
  validateString(folder, 'directory');
  const status = nativeProcess.chdir(folder);
  if (status < 0) throw fileError(status, 'chdir', String(nativeProcess.cwd()), folder);
}

function umask(given?: number | string): number {
  if (given === undefined) return nativeProcess.umask();
  return nativeProcess.umask(toPermissions(given, 'mask'));
}

const envFiles = () => load<typeof import('./env-files.ts')>('./env-files.ts');

function getBuiltinModule(id: string): unknown {
  validateString(id, 'id');
  return isBuiltin(id) ? loadPublic(id) : undefined;
}

const referencing = (method: 'ref' | 'unref') => (target?: Record<string | symbol, Callback>) => {
  const change = target?.[Symbol.for(`nodejs.${method}`)] ?? target?.[method];
  if (typeof change === 'function') change.call(target);
};

/** The members that are the same in every run, which the snapshot keeps. */
export function defineProcessMembers(): void {
  Object.defineProperty(process, 'exitCode', exitCodeProperty);
  Object.defineProperty(process, 'ppid', {
    get: () => nativeProcess.ids().ppid,
    enumerable: true,
    configurable: true,
  });
  Object.assign(process, usageMembers, signalMembers, {
    title: 'bucle',
    version: `v${versions().node}`,
    versions: versions(),
    arch: arch(),
    platform: 'linux',
    release: { name: 'node' },
    features: {
      inspector: false,
      debug: false,
      uv: true,
      ipv6: true,
      tls: true,
      tls_alpn: true,
      tls_sni: true,
      cached_builtins: true,
      require_module: true,
      typescript: 'strip',
    },
    config: { target_defaults: {}, variables: { v8_enable_i18n_support: 1 } },
    allowedNodeEnvironmentFlags: new Set<string>(),
    env,
    _exiting: false,
    _fatalException: offerToProgram,
    exit,
    reallyExit,
    abort: nativeProcess.abort,
    nextTick,
    emitWarning,
    cwd,
    chdir,
    umask,
    getuid: () => nativeProcess.ids().uid,
    geteuid: () => nativeProcess.ids().euid,
    getgid: () => nativeProcess.ids().gid,
    getegid: () => nativeProcess.ids().egid,
    getgroups: () => [...new Set([...nativeProcess.ids().groups, nativeProcess.ids().egid])],
    getBuiltinModule,
    loadEnvFile: (path?: unknown) => envFiles().loadEnvFile(path),
    ...unsupportedFunctions('process', 'setuid seteuid setgid setegid setgroups initgroups execve'),
    sourceMapsEnabled: false,
    setSourceMapsEnabled(enabled: boolean): void {
      load<typeof import('../source-maps/stacks.ts')>(
        '../source-maps/stacks.ts',
      ).setSourceMapsSupport(enabled, { nodeModules: enabled, generatedCode: enabled });
    },
    ref: referencing('ref'),
    unref: referencing('unref'),
    setUncaughtExceptionCaptureCallback,
    hasUncaughtExceptionCaptureCallback,
    binding(name: string): never {
      throw unsupported(`process.binding('${name}')`);
    },
    dlopen(_module: unknown, file: string): never {
      throw unsupported(`native addons (${file})`);
    },
  });
  defineStandardStreams();
  process.on('warning', printWarning);
}

export function applyEnvFiles(): void {
  if (hasOption('--env-file') || hasOption('--env-file-if-exists'))
    envFiles().loadEnvFilesOfLaunch();
}

/** The members that depend on this run. */
export function describeLaunch(): void {
  const { execPath, argv0, args, execArgv } = launch();
  process.pid = nativeProcess.ids().pid;
  process.execPath = execPath;
  process.argv0 = argv0;
  process.argv = [execPath, ...args];
  process.execArgv = execArgv;
  if (hasOption('--no-deprecation')) process.noDeprecation = true;
  if (hasOption('--throw-deprecation')) process.throwDeprecation = true;
  if (hasOption('--trace-deprecation')) process.traceDeprecation = true;
  // So many members make it a hash table. V8 gives a prototype that is in use a fixed layout
  // again, and only then can it inline `process.nextTick`.
  for (const _ in Object.create(process)) break;
}
