const assert = require('node:assert');
const { getHeapSpaceStatistics } = require('node:v8');

const space = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'old_space');
assert(space.space_used_size > 0 && space.space_used_size <= space.space_size);
assert(space.space_available_size >= 0 && space.physical_space_size > 0);
