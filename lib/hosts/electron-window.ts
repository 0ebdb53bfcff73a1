// The second context of the Electron host: the browser host's, with what a window adds to a page.
import { prepare as preparePage } from './web.ts';
import '../electron/window/life.ts';

export const prepare = preparePage;
