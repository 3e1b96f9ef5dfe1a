const [node, gonode, go, arch] = native;
const sqlite = require('#sqlite-version');

return {
  // Packages test v8, uv, modules and openssl to detect features, so these are the values of the Node we follow.
  versions: { node, gonode, go, modules: '137', openssl: '3.5.5', ...(sqlite && { sqlite }), uv: '1.52.1', v8: '13.6.233.17' },
  release: { name: 'node', lts: 'Krypton' },
  config: Object.freeze({
    target_defaults: Object.freeze({ default_configuration: 'Release' }),
    variables: Object.freeze({ asan: 0, host_arch: arch, target_arch: arch, v8_enable_i18n_support: 1 }),
  }),
  features: {
    inspector: false,
    debug: false,
    uv: true,
    ipv6: true,
    tls_alpn: true,
    tls_sni: true,
    tls_ocsp: false,
    tls: true,
    openssl_is_boringssl: false,
    cached_builtins: false,
    require_module: true,
    typescript: 'transform',
  },
};
