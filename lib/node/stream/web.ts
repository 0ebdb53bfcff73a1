import * as compression from '../../internal/web-streams/compression.ts';
import * as core from '../../internal/web-streams/core.ts';
import * as text from '../../internal/web-streams/text.ts';

export default { ...core, ...text, ...compression };
