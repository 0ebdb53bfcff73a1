import { constants as crypto } from '../internal/crypto/constants.ts';
import { constants as fs } from '../internal/fs/constants.ts';
import { constants as os } from '../internal/os/constants.ts';

const { dlopen, errno, priority, signals } = os;

export default Object.freeze({
  ...dlopen,
  ...errno,
  ...priority,
  ...signals,
  ...fs,
  ...crypto,
});
