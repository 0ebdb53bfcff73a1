import util from './util.ts';

export default util;
