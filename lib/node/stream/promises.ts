import { whenFinished } from '../../internal/streams/finished.ts';
import { whenPiped } from '../../internal/streams/pipeline.ts';

export default { finished: whenFinished, pipeline: whenPiped };
