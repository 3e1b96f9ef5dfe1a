// The Assert class. native(instance, options) configures an instance.

return function Assert(options) {
  if (!new.target) {
    throw errors.typeError('ERR_CONSTRUCT_CALL_REQUIRED', 'Class constructor Assert cannot be invoked without `new`');
  }
  native(this, options);
};
