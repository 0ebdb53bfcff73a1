// `QuotaExceededError`, which storage throws when it is full.
import { DOMException } from '../../internal/dom-exception.ts';
import { defineInterface } from '../../internal/web-interface.ts';

type Amounts = { quota?: number; requested?: number };

export class QuotaExceededError extends DOMException {
  #amounts: Amounts;

  constructor(message = '', amounts: Amounts = {}) {
    super(message, 'QuotaExceededError');
    this.#amounts = { ...amounts };
  }

  get quota(): number | null {
    return this.#amounts.quota ?? null;
  }

  get requested(): number | null {
    return this.#amounts.requested ?? null;
  }
}

defineInterface(QuotaExceededError);
