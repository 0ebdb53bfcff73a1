import { Performance, performance } from '../internal/perf/performance.ts';

export default { Performance, performance };
