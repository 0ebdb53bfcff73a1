import { isCryptoKey, isKeyObject } from '../../internal/crypto/brands.ts';
import * as types from '../../internal/util/types.ts';

export default { ...types, isKeyObject, isCryptoKey };
