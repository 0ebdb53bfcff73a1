import { unsupportedFunctions } from '../internal/unsupported.ts';

export default {
  isSea: () => false,
  ...unsupportedFunctions('sea', 'getAsset getRawAsset getAssetAsBlob getAssetKeys'),
};
