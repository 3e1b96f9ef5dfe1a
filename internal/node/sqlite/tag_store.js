// Template tags over a cache of prepared statements, of which the least recently used goes first.
class SQLTagStore {
  #db;
  #capacity;
  #statements = new Map();

  constructor(db, capacity) {
    this.#db = db;
    this.#capacity = capacity;
  }

  #prepare(strings) {
    if (!this.#db.isOpen) throw errors.error('ERR_INVALID_STATE', 'database is not open');
    if (!Array.isArray(strings)) {
      throw errors.typeError('ERR_INVALID_ARG_TYPE', 'First argument must be an array of strings (template literal).');
    }
    const sql = strings.join('?');
    const statement = this.#cached(sql) ?? this.#db.prepare(sql);
    this.#statements.delete(sql);
    this.#statements.set(sql, statement);
    if (this.#statements.size > this.#capacity) this.#statements.delete(this.#statements.keys().next().value);
    return statement;
  }

  #cached(sql) {
    const statement = this.#statements.get(sql);
    try {
      return statement?.sourceSQL && statement;
    } catch {
      return undefined; // It is from before the database was opened again.
    }
  }

  // The empty object keeps a first value from being taken for named parameters.
  get(strings, ...values) {
    return this.#prepare(strings).get({}, ...values);
  }

  all(strings, ...values) {
    return this.#prepare(strings).all({}, ...values);
  }

  iterate(strings, ...values) {
    return this.#prepare(strings).iterate({}, ...values);
  }

  run(strings, ...values) {
    return this.#prepare(strings).run({}, ...values);
  }

  clear() {
    this.#statements.clear();
  }

  get capacity() {
    return this.#capacity;
  }

  get db() {
    return this.#db;
  }

  get size() {
    return this.#statements.size;
  }
}

return function createTagStore(capacity = 1000) {
  if (!this.isOpen) throw errors.error('ERR_INVALID_STATE', 'database is not open');
  return new SQLTagStore(this, capacity);
};
