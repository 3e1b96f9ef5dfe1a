// Settings objects: checking them, and their packed form.
const MAX_UINT32 = 2 ** 32 - 1;
const MAX_CUSTOM_SETTINGS = 10;
const ENTRY_SIZE = 6;

// In the order of their numbers. One without a range is a boolean.
const REGISTERED = [
  { id: 1, name: 'headerTableSize', range: [0, MAX_UINT32] },
  { id: 2, name: 'enablePush' },
  { id: 3, name: 'maxConcurrentStreams', range: [0, MAX_UINT32] },
  { id: 4, name: 'initialWindowSize', range: [0, MAX_UINT32] },
  { id: 5, name: 'maxFrameSize', range: [2 ** 14, 2 ** 24 - 1] },
  { id: 6, name: 'maxHeaderListSize', range: [0, MAX_UINT32] },
  { id: 6, name: 'maxHeaderSize', range: [0, MAX_UINT32] },
  { id: 8, name: 'enableConnectProtocol' },
];

function checkSetting(name, value, range) {
  if (range ? typeof value === 'number' && value >= range[0] && value <= range[1] : typeof value === 'boolean') return Number(value);
  const makeError = range ? errors.rangeError : errors.typeError;
  const error = makeError('ERR_HTTP2_INVALID_SETTING_VALUE', `Invalid value for setting "${name}": ${String(value)}`);
  throw Object.assign(error, { actual: value }, range && { min: range[0], max: range[1] });
}

function checkCustomCount(count) {
  if (count > MAX_CUSTOM_SETTINGS) {
    throw errors.error('ERR_HTTP2_TOO_MANY_CUSTOM_SETTINGS', 'Number of custom settings exceeds MAX_ADDITIONAL_SETTINGS');
  }
}

// Checks an object, and gives the pairs of number and value that it stands for.
function settingsEntries(settings = {}) {
  errors.checkObject(settings, 'settings');
  const entries = new Map();
  for (const { id, name, range } of REGISTERED) {
    if (settings[name] !== undefined) entries.set(id, checkSetting(name, settings[name], range));
  }
  if (settings.customSettings !== undefined) {
    const custom = Object.entries(errors.checkObject(settings.customSettings, 'customSettings'));
    checkCustomCount(custom.length);
    for (const [id, value] of custom) {
      entries.set(checkSetting('customSettings:id', Number(id), [0, 0xffff]), checkSetting('customSettings:value', value, [0, MAX_UINT32]));
    }
  }
  return [...entries];
}

function getDefaultSettings() {
  return {
    __proto__: null,
    headerTableSize: 4096,
    enablePush: true,
    initialWindowSize: 65535,
    maxFrameSize: 16384,
    maxConcurrentStreams: MAX_UINT32,
    maxHeaderSize: 65535,
    maxHeaderListSize: 65535,
    enableConnectProtocol: false,
  };
}

function getPackedSettings(settings) {
  const entries = settingsEntries(settings);
  const packed = Buffer.alloc(entries.length * ENTRY_SIZE);
  entries.forEach(([id, value], i) => {
    packed.writeUInt16BE(id, i * ENTRY_SIZE);
    packed.writeUInt32BE(Math.trunc(value), i * ENTRY_SIZE + 2);
  });
  return packed;
}

function getUnpackedSettings(buf, options) {
  if (!ArrayBuffer.isView(buf) || buf.length === undefined) throw errors.invalidArgType('buf', buf, 'Buffer', 'TypedArray');
  if (buf.length % ENTRY_SIZE !== 0) {
    throw errors.rangeError('ERR_HTTP2_INVALID_PACKED_SETTINGS_LENGTH', 'Packed settings length must be a multiple of six');
  }
  const packed = Buffer.from(buf);
  const settings = {};
  for (let at = 0; at < packed.length; at += ENTRY_SIZE) {
    const id = packed.readUInt16BE(at);
    const value = packed.readUInt32BE(at + 2);
    const known = REGISTERED.filter((setting) => setting.id === id);
    for (const { name, range } of known) settings[name] = range ? value : value !== 0;
    if (known.length === 0) (settings.customSettings ??= {})[id] = value;
  }
  if (options?.validate) settingsEntries(settings);
  return settings;
}

return { settingsEntries, checkCustomCount, getDefaultSettings, getPackedSettings, getUnpackedSettings };
