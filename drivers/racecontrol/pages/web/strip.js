// A sequence as a strip of its shots, each as wide as it is long.
import { attrs, el } from './dom.js';
import { span, title } from './words.js';

export function strip(shots) {
  return el('ol.strip', shots.map(({ camera, length, lengthMs, details, replay }) => {
    const node = el('li.shot', el('div', el('b', camera), el('span', length)), details.filter(Boolean).map(detail => el('.dim', detail)));
    node.style.flexGrow = Math.max(1, lengthMs / 1000);
    return attrs(node, { 'data-replay': replay });
  }));
}

const variables = new Map([
  ['targetDriver', 'Main car'], ['secondDriver', 'Second car'], ['thirdDriver', 'Third car'], ['cameraGroup', 'Any camera'],
  ['targetOnboard', 'main car’s onboard'], ['secondOnboard', 'second car’s onboard'], ['ttsMessage', 'a line'],
]);

// named words a payload's value, which may be a placeholder or a role.
function named(value) {
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
  if (text.startsWith('role:')) return title(text.slice('role:'.length));
  return text.replace(/\$\{(\w+)\}/g, (whole, name) => variables.get(name) ?? whole);
}

// apply adds a step to the shot that it is part of.
function apply(shot, { intent, payload: p }) {
  switch (intent) {
    case 'broadcast.replayFromSessionTime':
      shot.replay = true;
      // falls through
    case 'broadcast.showLiveCam':
      shot.camera = named(p.camGroup).replace(/^\d+$/, 'Camera $&') || shot.camera;
      shot.car = named(p.carNum).replace(/^\d+$/, '#$&') || shot.car;
      return;
    case 'broadcast.returnToLive':
      shot.replay = false;
      return;
    case 'obs.switchScene': return `Scene: ${named(p.sceneName)}`;
    case 'obs.compose': return `${p.layout === 'pip' ? 'Inset' : 'Split'}: ${named(p.first)} and ${named(p.second)}`;
    case 'communication.announce': return `Says: ${named(p.message)}`;
    case 'communication.talkToChat': return `Chat: ${named(p.message)}`;
    case 'overlay.show': return `Graphic: ${named(p.overlayId)}`;
    case 'system.executeSequence': return `Plays: ${named(p.sequenceId)}`;
    case 'overlay.hide': case 'system.log': return;
    default: return intent;
  }
}

// stepStrip cuts steps into shots, each of which ends with a wait.
export function stepStrip(steps) {
  const shots = [];
  let shot = { extras: [] };
  const end = (wait = {}) => {
    const { holdHint, narrativePurpose = shot.narrativePurpose } = wait.metadata ?? {};
    const fixedMs = Number(named(wait.payload?.durationMs));
    const { minMs = 0, maxMs = 0 } = fixedMs ? { minMs: fixedMs, maxMs: fixedMs } : holdHint ?? shot.holdHint ?? {};
    shots.push({
      camera: [shot.replay && 'Replay', shot.camera].filter(Boolean).join(' · ') || shot.extras.shift() || 'Hold', replay: shot.replay,
      length: span(minMs, maxMs), lengthMs: (minMs + maxMs) / 2,
      details: [[shot.car, narrativePurpose].filter(Boolean).join(' · '), ...shot.extras],
    });
    shot = { replay: shot.replay, extras: [] };
  };
  for (const step of steps) {
    if (step.intent === 'system.wait') {
      end(step);
      continue;
    }
    const extra = apply(shot, step);
    if (extra) shot.extras.push(extra);
    shot.holdHint ??= step.metadata?.holdHint;
    shot.narrativePurpose ??= step.metadata?.narrativePurpose;
  }
  if (shot.camera || shot.car || shot.extras.length) end();
  return strip(shots);
}
