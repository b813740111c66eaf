// The centre's page: its notes, its name and scenes, and its Style.
import { get } from './api.js';
import { converted, line } from './controls.js';
import { el } from './dom.js';
import { editor } from './editor.js';
import { rows } from './groups.js';
import { heading, hint, panel, tabs, warnings } from './parts.js';
import { prose, readership } from './prose.js';
import { sceneRoles, styleForm } from './style.js';

function notesForm({ features }) {
  const notes = prose('The Director’s Notes', '## Pacing\nHold a battle until it is settled.\n\n## Cameras\nOpen every caution from the air.');
  const about = hint('How this centre likes its races shown, in your own words. They apply to every session.');
  return {
    controls: { directorNotes: notes },
    layout: el('section.panel.notes', about, readership(features, 'these notes', '#/centre/style'), notes.node),
  };
}

// table edits an object as rows of key and name. A row with no key is keyed by its name.
function table(list) {
  const keys = () => list.get().map(row => row.key ?? row.name);
  return {
    ...converted(list, {
      read: values => Object.fromEntries(values.map(row => [row.key ?? row.name, row.name])),
      write: object => Object.entries(object).map(([key, name]) => ({ key, name })),
    }),
    check() {
      const twice = keys().find((key, at, all) => all.indexOf(key) !== at);
      if (twice) throw new Error(`${list.label}: “${twice}” is there twice; keep one.`);
    },
  };
}

function settingsForm({ centre }) {
  const name = line('The centre’s name', { required: true });
  const scenes = table(rows('obsScenes', 'OBS scenes', 'Add a scene', () => ({
    name: line('Name in OBS', { required: true }),
    key: line('Id', { placeholder: 'The same as the name' }),
  })));
  const roles = table(rows('sceneRoles', 'Scene roles', 'Add a role', () => ({
    key: line('Role', { required: true, suggest: sceneRoles }),
    name: line('Scene', { required: true, suggest: Object.values(centre.obsScenes) }),
  })));
  return {
    controls: { name, obsScenes: scenes, sceneRoles: roles },
    check: () => [scenes, roles].forEach(control => control.check()),
    layout: [panel('', name.node), el('div.columns',
      panel(scenes.label, hint('Sessions pick each driver’s onboard scene from these.'), scenes.node),
      panel(roles.label, hint('Which scene is main, replay or standings. Without a role, the rig guesses from the names.'), roles.node))],
  };
}

function centreStyleForm({ centre }) {
  const { controls, node } = styleForm(centre);
  const about = hint('Every session obeys this, with or without a model. It outranks a rig’s own file, and a session’s Style outranks it.');
  return { within: 'style', controls, layout: [panel('', about), node] };
}

export function centrePage(site, wanted) {
  const forms = [['notes', 'Director’s Notes', notesForm], ['settings', 'Name and scenes', settingsForm], ['style', 'Style', centreStyleForm]];
  const [tab, , makeForm] = forms.find(([name]) => name === wanted) ?? forms[0];
  const form = editor({ name: `${site.centre.id} ${tab}`, path: 'center', document: site.centre, readOnly: !site.admin, ...makeForm(site) });
  const nav = el('nav', tabs(forms.map(([name, words]) => [`#/centre/${name}`, words]), `#/centre/${tab}`));
  const [title, misfits] = [heading(site.centre.name), warnings()];
  return {
    node: el('div.stack', title, misfits.node, nav, form.node),
    unsaved: form.unsaved,
    async refresh() {
      const centre = await get('center');
      title.firstChild.textContent = centre.name;
      misfits.show(centre.warnings);
      form.receive(centre);
    },
  };
}
