// A delay is a 32-bit integer: what is negative, no number or too large becomes 0.
setTimeout(() => console.log('"60"'), '60');
setTimeout(() => console.log('2 ** 32 + 30'), 2 ** 32 + 30);
for (const delay of [-5, NaN, 2 ** 31, Infinity, 'soon', null, 0.9]) setTimeout(() => console.log(delay), delay);
