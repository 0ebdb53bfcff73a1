import { unsupportedFunctions } from '../internal/unsupported.ts';

export default { ...unsupportedFunctions('domain', 'Domain create createDomain'), active: null };
