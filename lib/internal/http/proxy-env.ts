import { hasOption } from '../launch.ts';
import { process } from '../process/object.ts';

export type ProxyEnv = Record<string, string | undefined>;

/** The environment's proxies are used only if the program was started with that wish. */
export function proxyEnvAtLaunch(): ProxyEnv | undefined {
  const isWanted = hasOption('--use-env-proxy') || process.env.NODE_USE_ENV_PROXY === '1';
  return isWanted ? process.env : undefined;
}

export const proxySetting = (env: ProxyEnv, name: string): string | undefined =>
  env[name] || env[name.toUpperCase()];
