// `http.setGlobalProxyFromEnv`.
import { useProxies } from '../fetch/dispatcher.ts';
import { process } from '../process/object.ts';
import { validateObject } from '../validate.ts';
import { Agent, defaults, globalAgentOptions } from './agent.ts';
import type { ProxyEnv } from './proxy-env.ts';
import { SecureAgent, secureDefaults } from './secure-agent.ts';

/** Returns a function that undoes it. */
export function setGlobalProxyFromEnv(proxyEnv: ProxyEnv = process.env): () => void {
  validateObject(proxyEnv, 'proxyEnv');
  const options = { ...globalAgentOptions(), proxyEnv };
  const before = [defaults.agent, secureDefaults.agent] as const;
  [defaults.agent, secureDefaults.agent] = [new Agent(options), new SecureAgent(options)];
  const fetchBefore = useProxies(proxyEnv);
  return () => {
    [defaults.agent, secureDefaults.agent] = before;
    useProxies(fetchBefore);
  };
}
