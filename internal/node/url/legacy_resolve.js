// Resolves one legacy Url against another. native is the Url class.

const slashedProtocols = ['http:', 'https:', 'ftp:', 'gopher:', 'file:', 'ws:', 'wss:'];
const isSlashed = (url) => slashedProtocols.includes(url.protocol);
const isRooted = (url) => url.pathname?.[0] === '/';
const segmentsOf = (url) => (url.pathname ? url.pathname.split('/') : []);

function copy(url, source, keys = Object.keys(source)) {
  for (const key of keys) url[key] = source[key];
  return url;
}

function finish(url) {
  url.path = url.pathname === null && url.search === null ? null : (url.pathname ?? '') + (url.search ?? '');
  url.href = url.format();
  return url;
}

// The target names another protocol, so nothing of the base survives but its slashes.
function switchProtocol(base, target) {
  const url = copy(new native(), target);
  if (!isSlashed(target)) return url;

  if (!url.host && url.protocol !== 'file:') {
    // In "http:a/b" the first segment is the host.
    const [host, ...rest] = (url.pathname ?? '').replace(/^\/+/, '').split('/');
    url.host = host;
    url.pathname = rest[0] === '' ? rest.join('/') || '/' : `/${rest.join('/')}`;
  }
  url.host ||= '';
  url.hostname ||= url.host;
  url.slashes = base.slashes || target.slashes;
  return finish(url);
}

// Resolves "." and "..". What climbs above the start is kept only if keepExcess.
function removeDots(segments, keepExcess) {
  const kept = [];
  let excess = 0;
  for (const segment of segments) {
    if (segment === '..') excess += kept.pop() === undefined ? 1 : 0;
    else if (segment !== '.') kept.push(segment);
  }
  return keepExcess ? [...Array(excess).fill('..'), ...kept] : kept;
}

// In a URL without slashes, such as "mailto:a@b", ".." can climb into the host,
// so the host is treated as the first segment.
function foldHost(url, segments) {
  if (!url.host) return;
  if (segments[0] === '') segments[0] = url.host;
  else segments.unshift(url.host);
}

function unfoldHost(url, host) {
  const at = host?.indexOf('@') ?? -1;
  if (at > 0) [url.auth, host] = host.split('@');
  url.host = url.hostname = host;
}

function merge(base, target, url) {
  const hostless = base.protocol && !isSlashed(base);
  const replacesPath = target.host || isRooted(target);
  let rooted = Boolean(replacesPath || isRooted(base) || (base.host && target.pathname));
  const keepExcess = !rooted;
  let segments = segmentsOf(base);
  const added = segmentsOf(target);

  if (hostless) {
    foldHost(base, segments);
    Object.assign(url, { host: '', hostname: '', port: null });
    if (target.protocol) {
      foldHost(target, added);
      if (target.host) url.auth = target.auth;
    }
    rooted &&= added[0] === '' || segments[0] === '';
  } else if (target.host || target.host === '') {
    if (target.host !== base.host || target.hostname !== base.hostname) url.auth = null;
    copy(url, target, ['host', 'hostname', 'port']);
  }
  url.auth = target.auth || url.auth;
  url.slashes ||= target.slashes;

  if (replacesPath || added.length > 0) {
    segments = replacesPath ? added : [...segments.slice(0, -1), ...added];
    copy(url, target, ['search', 'query']);
  } else if (target.search !== null) {
    if (hostless) unfoldHost(url, segments.shift());
    return copy(url, target, ['search', 'query']);
  }
  if (segments.length === 0) return Object.assign(url, { pathname: null });

  const last = segments.at(-1);
  const isDirectory = last === '' || ((url.host || segments.length > 1) && (last === '.' || last === '..'));
  segments = removeDots(segments, keepExcess);
  if (rooted && segments[0] !== '') segments.unshift('');
  if (isDirectory && !segments.join('/').endsWith('/')) segments.push('');

  if (hostless) unfoldHost(url, segments[0] === '' ? '' : segments.shift() ?? '');
  if ((rooted || url.host) && segments.length > 0 && (segments[0] !== '' || (hostless && url.host))) segments.unshift('');
  url.pathname = segments.length > 0 ? segments.join('/') : null;
  return url;
}

return function resolve(base, target) {
  const url = Object.assign(copy(new native(), base), { hash: target.hash });
  if (target.href === '') return finish(url);

  if (target.slashes && !target.protocol) {
    copy(url, target).protocol = base.protocol;
    if (isSlashed(url) && url.hostname) url.pathname ||= '/';
    return finish(url);
  }
  if (target.protocol && target.protocol !== base.protocol) return switchProtocol(base, target);
  return finish(merge(base, target, url));
};
