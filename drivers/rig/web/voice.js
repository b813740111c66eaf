// The commentary's voice.
import { byId } from '../../web/dom.js';
import { offer } from './fields.js';
import { address, post, tell } from './link.js';

async function hear(target, speaker) {
  const speakers = new AudioContext();
  try {
    tell(target, 'Working…');
    const buffer = await speakers.decodeAudioData(await (await post('sample', speaker)).arrayBuffer());
    const line = new AudioBufferSourceNode(speakers, { buffer });
    line.onended = () => speakers.close();
    line.connect(speakers.destination);
    line.start();
    tell(target, 'That was played here, and not on air.');
  } catch (refusal) {
    speakers.close();
    tell(target, refusal.message, true);
  }
}

byId('hear').addEventListener('click', ({ target }) => hear(target, 'caller'));
byId('hear-analyst').addEventListener('click', ({ target }) => hear(target, 'analyst'));

let listedFor;

export async function showVoice({ rig }) {
  byId('speaking').hidden = !rig.speech;
  byId('gemini').hidden = !rig.obs;
  byId('speech-server').hidden = !rig.obs;
  byId('speech-model').hidden = rig.speech === 'local';
  byId('hear-analyst').hidden = !rig['analyst-voice'];
  byId('needs-obs').hidden = Boolean(rig.obs);
  document.querySelector('[data-rig=speech]').disabled ||= !rig.obs;
  const source = `${rig.speech} ${rig['speech-url']}`;
  if (listedFor === source) return;
  listedFor = source;
  const names = rig.speech && await fetch(address('voices')).then(r => r.json()).catch(() => null);
  offer(byId('voices'), (names || []).map(name => [name]));
}
