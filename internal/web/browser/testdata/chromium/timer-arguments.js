// A timer passes on its arguments, has the global object as this, and may be a string.
setTimeout(function (a, b) {
  'use strict';
  console.log(a, b, this === globalThis);
}, 0, 'x', 'y');
setTimeout('console.log("from a string")');
