// The form for a Style. Times are stored in milliseconds and lap positions as fractions, but typed in seconds and per cent.
import { choice, converted, line, lines, number, ticks, toggle } from './controls.js';
import { el } from './dom.js';
import { blank, record, rows } from './groups.js';
import { hint, pairs, panel } from './parts.js';
import { title } from './words.js';

const stories = ['grid', 'start', 'restart', 'battle', 'pass', 'rivals', 'incident', 'replay', 'pit', 'rejoin', 'caution', 'line-up',
  'leader', 'featured', 'field', 'scenic', 'final-lap', 'victory', 'finish', 'flying-lap', 'celebration', 'pole', 'recap', 'chase', 'strategy', 'segment',
  'standings', 'corner', 'off-track'];
const moments = ['start', 'restart', 'pre-green', 'opening', 'rhythm', 'action', 'pit-cycle', 'caution', 'closing'];
const cameraNames = ['TV1', 'TV2', 'TV3', 'Blimp', 'Chopper', 'Chase', 'Cockpit', 'Nose', 'Gearbox', 'Pit Lane', 'Scenic'];
const cameraRoles = ['trackside', 'aerial', 'chase', 'onboard', 'rear', 'pit-lane', 'scenic'];
export const sceneRoles = ['main', 'replay', 'standings'];

const oneOf = (label, values, unset, required) => choice(label, [['', unset], ...values.map(value => [value, title(value)])], { required });
const hold = label => number(label, { unit: 's', per: 1000, max: 120 });
const camera = (label, required) => line(label, { required, suggest: [...cameraRoles, ...cameraNames] });
const track = () => line('At track', { placeholder: 'Any' });
const lapShare = label => number(label, { unit: '%', per: 0.01, max: 100 });

function settings() {
  const c = {
    featured: converted(line('Featured cars, the main one first', { placeholder: 'Such as 4, 33' }), {
      read: typed => typed?.split(/[\s,;#]+/).filter(Boolean),
      write: cars => cars?.join(', '),
    }),
    lockFeatured: toggle('Stay on featured cars, except at the start, a caution or the finish'),
    rivalGapSec: number('Featured cars are rivals within', { unit: 's', max: 60, placeholder: '2' }),
    battleGapSec: number('Cars are fighting within', { unit: 's', max: 10, placeholder: 'Adapts to the field' }),
    practiceAsRace: toggle('Direct practice like a race'),
    pace: number('Pace, from 0.5 slow to 2 quick', { min: 0.5, max: 2, placeholder: '1' }),
    reactionHoldMs: hold('Stay on board after a spin'),
    offTrackHoldMs: hold('Stay on board after leaving the track'),
    standingsEverySec: number('Standings at least every', { unit: 's', min: 60, max: 600 }),
    transition: line('OBS transition', { suggest: ['Cut', 'Fade'] }),
    transitionMs: number('Transition time', { unit: 's', per: 1000, max: 10 }),
    noOnboardWhilePitting: toggle('No onboard while a car is pitting'),
    talk: oneOf('Announcements', ['none', 'little', 'normal', 'much'], 'Not set'),
    tone: oneOf('Tone', ['neutral', 'playful'], 'Not set'),
    advisory: lines('Other wishes', { placeholder: 'One a line. Only a model heeds them.' }),
  };
  return { ...c, off: ticks('Turned off', ['lockFeatured', 'noOnboardWhilePitting', 'practiceAsRace'].map(name => [name, c[name].label])) };
}

function rules(sceneNames) {
  const scene = (label, required) => line(label, { required, suggest: [...sceneRoles, ...sceneNames] });
  return {
    weights: rows('weights', 'Story weights', 'Add a weight', () => ({
      story: oneOf('Story', stories, 'Choose', true),
      weight: number('Weight', { min: 0.01, max: 10, required: true }),
    })),
    openings: rows('openings', 'Openings', 'Add an opening', () => ({
      when: oneOf('When', moments, 'Choose', true),
      camera: camera('Camera'), scene: scene('Scene'), holdMs: hold('First hold'), minHoldMs: hold('Least hold'),
    })),
    bannedCameras: rows('bannedCameras', 'Banned cameras', 'Ban a camera', () => ({
      camera: line('Camera', { required: true, suggest: cameraNames }), track: track(), instead: camera('Use instead'),
    })),
    favouriteCameras: rows('favouriteCameras', 'Favourite cameras', 'Add a favourite', () => ({
      camera: camera('Camera', true), corner: line('At corner'), from: lapShare('From'), to: lapShare('To'), track: track(),
    })),
    scenes: rows('scenes', 'Scene rules', 'Add a scene rule', () => ({
      scene: scene('Scene', true), minIntervalSec: number('At most every', { unit: 's', max: 900 }), holdMs: hold('Least hold'), followedBy: scene('Followed by'),
    })),
  };
}

// styleForm gives a control for each part of a Style, and their layout.
export function styleForm(centre) {
  const c = { ...settings(), ...rules(Object.values(centre.obsScenes)) };
  const group = (name, ...controls) => {
    const [boxes, fields] = [true, false].map(tick => controls.filter(control => (control.input.type === 'checkbox') === tick).map(control => control.node));
    return panel(name, el('div.fields', fields), boxes);
  };
  const list = (control, about) => panel(control.label, hint(about), control.node);
  const node = el('div.columns.style',
    el('div.stack',
      group('Who to follow', c.featured, c.rivalGapSec, c.battleGapSec, c.lockFeatured, c.practiceAsRace),
      group('Cutting', c.pace, c.reactionHoldMs, c.offTrackHoldMs, c.standingsEverySec, c.noOnboardWhilePitting),
      group('Between scenes', c.transition, c.transitionMs),
      panel('Voice', el('div.fields', c.talk.node, c.tone.node), c.advisory.node),
      list(c.weights, 'From 0.01 to 10: above 1 shows more of a kind of story, and below 1 less.')),
    el('div.stack',
      list(c.openings, 'The first shot of a phase, how long it is held, and the least hold of any shot in that phase.'),
      list(c.bannedCameras, 'A name also bans its numbered variants.'),
      list(c.favouriteCameras, 'Opens a sequence whose car is at this corner, or in this part of the lap.'),
      list(c.scenes, 'Rations a scene, and says what comes after it.'),
      list(c.off, 'Tick one to turn it off here, although the centre or the rig has it on.')));
  return { controls: c, node };
}

// styleInWords is a panel that lists what a Style sets, or nothing when it sets nothing.
export const styleInWords = (name, style) =>
  !blank(style) && panel(name, pairs('dl.pairs.wordy', record('', { ...settings(), ...rules([]) }).pairs(style)));
