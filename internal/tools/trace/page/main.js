// Puts the page together. It has two views: the summary, and one moment on the timeline.
import { showControls, startControls } from './controls.js';
import { showDetails } from './details.js';
import { byId, fill } from './dom.js';
import { showExplanation } from './explanation.js';
import { showOutput } from './output.js';
import { followAddress, onMove, position } from './position.js';
import { showQueues } from './queues.js';
import { moments, recording } from './recording.js';
import { showMatchCount, startSearch } from './search.js';
import { showSummary } from './summary.js';
import { drawTimeline, followPosition, startTimeline } from './timeline.js';
import { describeEnding } from './words.js';

function showHeading() {
  const { kind, code } = recording.ending;
  document.title = [recording.script, 'gonode trace'].filter(Boolean).join(' – ');
  fill(byId('program'), recording.script);
  fill(byId('ending'), describeEnding());
  byId('ending').classList.toggle('alarm', kind === 'crash' || kind === 'stopped' || code !== 0);
  byId('timeline-tab').hidden = moments.length === 0;
}

/** @param {boolean} jumped */
function showPosition(jumped) {
  const { inSummary, index } = position;
  byId('summary').hidden = !inSummary;
  byId('stepper').hidden = inSummary;
  byId('summary-tab').ariaCurrent = inSummary ? 'page' : null;
  byId('timeline-tab').ariaCurrent = inSummary ? null : 'page';
  byId('timeline-tab').setAttribute('href', `#${index + 1}`);
  showControls();
  showMatchCount();
  if (inSummary) return;

  followPosition(jumped);
  showExplanation(index);
  showQueues(index);
  showOutput(index);
  showDetails(index);
}

showHeading();
showSummary();
startTimeline();
startSearch(drawTimeline);
startControls();
onMove(showPosition);
followAddress();
