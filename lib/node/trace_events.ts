import { unsupportedFunctions } from '../internal/unsupported.ts';

export default unsupportedFunctions('trace_events', 'createTracing getEnabledCategories');
