// The panels that say who directs a session, and how a rig joins it.
import { base, call } from './api.js';
import { choice, line } from './controls.js';
import { drawn, el } from './dom.js';
import { confirmed, copyable, hint, key, link, panel } from './parts.js';
import { rigName } from './sessions.js';
import { date } from './words.js';

// quoted makes a file's name one word for PowerShell, the Command Prompt and sh. It gives FILE for a name that one of them would act on.
function quoted(file, windows) {
  if (/["$`%!“”„]|^-|\\$/.test(file) || (!windows && file.includes('\\'))) return 'FILE';
  return /^[\w./-]+$/.test(file) ? file : `"${file}"`;
}

// command fits the server's command to a PC. It adds the path prefix, which a server that has no public
// URL cannot know. Like the server, it writes URL in place of an address that some shell would need quoted.
function command(rigCommand, windows, recording) {
  const prefix = base.pathname.slice(0, -1);
  return rigCommand
    .replace(/(?<= -server "?)[^\s"]+/, server => {
      if (server !== base.origin) return server;
      return /^[\w./-]*$/.test(prefix) ? server + prefix : 'URL';
    })
    .replace(/^\.\/rig/, windows ? '.\\rig.exe' : '$&')
    .replace(/(?<= -sim )\S+/, simulator => (recording ? quoted(recording, windows) : simulator));
}

function checkin({ rig, demo, since, completed }, path) {
  if (rig) return [el('p.lamp.lit', rig), demo ? el('p.hint.amber', 'Showing a demo, which is kept out of the history and the result.') : hint(`Directing since ${date(since)}`)];
  return [el('p.lamp.dim', 'No rig'), completed && link('a', `#/${path}/scorecard`, 'See the result')];
}

export function joining(path) {
  const [who, how, after] = [el('div.stack'), el('div.stack'), el('div.bar')];
  const system = choice('Broadcast PC', [['windows', 'Windows'], ['unix', 'Linux or macOS']]);
  const recording = line('A recording in place of the simulator', { placeholder: 'None' });
  [system.input.name, recording.input.name] = ['system', 'recording'];
  system.set(/Windows/.test(navigator.userAgent) ? 'windows' : 'unix');
  const choices = el('div.fields', system.node, recording.node);

  const close = key('close', 'Close it to rigs', async () => {
    if (await confirmed('No rig can join until the status is changed under Setup.', 'Close it')) await call('PATCH', path, { status: 'completed' });
  });
  const showWho = drawn(who, state => checkin(state, path));
  const showAfter = drawn(after, open => open && [el('p.hint.fill', 'A rig can still join, such as after a restart.'), close]);
  const showHow = drawn(how, (closed, text, windows) => (closed ? hint('This session is closed. To use it again, set its status to Planned under Setup.') : [
    copyable(text),
    hint('Run this in the folder of the release archive, after ', el('kbd', windows ? '$env:DIRECTOR_TOKEN = "the token"' : 'export DIRECTOR_TOKEN="the token"'),
      windows && ' in PowerShell', '.', text.includes(' URL ') && ' Put this server’s address in place of URL.',
      text.includes(' FILE ') && ' Put the recording’s name in place of FILE.'),
  ]));
  let session;

  function show() {
    const [windows, { closed, status, checkin: holder }] = [system.get() === 'windows', session];
    showWho({ rig: holder && rigName(holder), demo: holder?.demo, since: holder?.checkedInAt, completed: status === 'completed' });
    // Windows puts quotes round a path that is copied.
    showHow(closed, command(session.rigCommand, windows, recording.get()?.replace(/^"(.*)"$/, '$1')), windows);
    showAfter(status === 'completed' && !closed);
    [choices.hidden, after.hidden] = [Boolean(closed), !after.firstChild];
  }
  choices.addEventListener('input', show);
  return {
    node: el('div.joining', el('section.panel.checkin.reading', el('h2', 'Check-in'), who), panel('Join a rig', how, choices, after)),
    receive(latest) {
      session = latest;
      show();
    },
  };
}
