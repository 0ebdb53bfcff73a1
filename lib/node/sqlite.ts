import { unsupportedFunctions } from '../internal/unsupported.ts';

export default unsupportedFunctions('sqlite', 'DatabaseSync StatementSync Session backup');
