import { unsupportedFunctions } from '../internal/unsupported.ts';

export default unsupportedFunctions('wasi', 'WASI');
