// `async_hooks.createHook`.
import { codedError, invalidArgValue } from '../errors.ts';
import { validateBoolean } from '../validate.ts';
import { type Hook, type HookName, hooks } from './scopes.ts';
import { followHooks } from './tracking.ts';

const NAMES: HookName[] = ['init', 'before', 'after', 'destroy', 'promiseResolve'];

export class AsyncHook {
  #hook: Hook;

  constructor(callbacks: Partial<Hook>) {
    const { trackPromises = true } = callbacks;
    validateBoolean(trackPromises, 'trackPromises');
    this.#hook = { owner: this, trackPromises };
    for (const name of NAMES) {
      const callback = callbacks[name];
      if (callback !== undefined && typeof callback !== 'function') {
        throw codedError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${name} must be a function`);
      }
      this.#hook[name] = callback;
    }
    if (!trackPromises && this.#hook.promiseResolve) {
      throw invalidArgValue('trackPromises', false, 'must not be false with a promiseResolve hook');
    }
  }

  enable(): this {
    if (!hooks.enabled.includes(this.#hook)) hooks.enabled = [...hooks.enabled, this.#hook];
    followHooks();
    return this;
  }

  disable(): this {
    hooks.enabled = hooks.enabled.filter((hook) => hook !== this.#hook);
    followHooks();
    return this;
  }
}
