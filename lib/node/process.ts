import { process } from '../internal/process/object.ts';

export default process;
