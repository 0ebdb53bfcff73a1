// Lets `fetch` send and parse the page's `FormData`, in place of the package's own.
import { interfaceOf } from '../dom/jsdom.ts';

type Form = { append(name: string, value: unknown): void };

const randomWord = () => Math.random().toString(36).slice(2);

export const forms = {
  FormData: Reflect.get(globalThis, 'FormData'),
  is: interfaceOf('FormData').is,
  getFormDataBoundary: () => `----form-${randomWord()}${randomWord()}`,
  setFormDataState(form: Form, entries: { name: string; value: unknown }[]): void {
    for (const { name, value } of entries) form.append(name, value);
  },
};
