import { constants } from '../internal/os/constants.ts';

const { dlopen, errno, priority, signals } = constants;

export default Object.freeze({ ...dlopen, ...errno, ...priority, ...signals });
