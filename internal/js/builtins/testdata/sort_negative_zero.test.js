// A comparator may return -0 for a tie, as `direction * (a - b)` does when descending.
const rows = ['a1', 'b2', 'c1', 'd2', 'e1'], direction = -1;
console.log(rows.toSorted((a, b) => direction * (a[1] - b[1])).join());
console.log(rows.toSorted((a, b) => -a[1].localeCompare(b[1])).join());
