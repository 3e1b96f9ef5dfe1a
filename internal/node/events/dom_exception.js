// The legacy codes of Web IDL, from 1 on: the constant's name, and the error name if it has one.
const LEGACY = [
  ['INDEX_SIZE', 'IndexSize'], ['DOMSTRING_SIZE'], ['HIERARCHY_REQUEST', 'HierarchyRequest'],
  ['WRONG_DOCUMENT', 'WrongDocument'], ['INVALID_CHARACTER', 'InvalidCharacter'], ['NO_DATA_ALLOWED'],
  ['NO_MODIFICATION_ALLOWED', 'NoModificationAllowed'], ['NOT_FOUND', 'NotFound'], ['NOT_SUPPORTED', 'NotSupported'],
  ['INUSE_ATTRIBUTE', 'InUseAttribute'], ['INVALID_STATE', 'InvalidState'], ['SYNTAX', 'Syntax'],
  ['INVALID_MODIFICATION', 'InvalidModification'], ['NAMESPACE', 'Namespace'], ['INVALID_ACCESS', 'InvalidAccess'],
  ['VALIDATION'], ['TYPE_MISMATCH', 'TypeMismatch'], ['SECURITY', 'Security'], ['NETWORK', 'Network'],
  ['ABORT', 'Abort'], ['URL_MISMATCH', 'URLMismatch'], ['QUOTA_EXCEEDED', 'QuotaExceeded'], ['TIMEOUT', 'Timeout'],
  ['INVALID_NODE_TYPE', 'InvalidNodeType'], ['DATA_CLONE', 'DataClone'],
];

class DOMException extends Error {
  #message;
  #name;

  constructor(message = '', options = 'Error') {
    super();
    const detailed = options !== null && typeof options === 'object';
    this.#message = `${message}`;
    this.#name = `${detailed ? options.name ?? 'Error' : options}`;
    if (detailed && 'cause' in options) {
      Object.defineProperty(this, 'cause', { value: options.cause, writable: true, configurable: true });
    }
    Error.captureStackTrace(this, new.target);
  }

  get name() {
    return DOMException.#checked(this).#name;
  }

  get message() {
    return DOMException.#checked(this).#message;
  }

  get code() {
    const own = DOMException.#checked(this).#name;
    return LEGACY.findIndex(([, name]) => name !== undefined && `${name}Error` === own) + 1;
  }

  static #checked(value) {
    if (Object(value) === value && #name in value) return value;
    throw errors.typeError('ERR_INVALID_THIS', 'Value of "this" must be of DOMException');
  }
}

Object.defineProperties(DOMException.prototype, {
  name: { enumerable: true },
  message: { enumerable: true },
  code: { enumerable: true },
  [Symbol.toStringTag]: { value: 'DOMException', configurable: true },
});
LEGACY.forEach(([constant], index) => {
  for (const holder of [DOMException, DOMException.prototype]) {
    Object.defineProperty(holder, `${constant}_ERR`, { value: index + 1, enumerable: true });
  }
});

return DOMException;
