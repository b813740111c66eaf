// The commentary's voice.
import { byId } from '../../web/dom.js';
import { offer } from './fields.js';
import { address, post, tell } from './link.js';

byId('hear').addEventListener('click', async ({ target }) => {
  const speakers = new AudioContext();
  try {
    tell(target, 'Working…');
    const buffer = await speakers.decodeAudioData(await (await post('sample')).arrayBuffer());
    const line = new AudioBufferSourceNode(speakers, { buffer });
    line.onended = () => speakers.close();
    line.connect(speakers.destination);
    line.start();
    tell(target, 'That was played here, and not on air.');
  } catch (refusal) {
    speakers.close();
    tell(target, refusal.message, true);
  }
});

let listedFor;

export async function showVoice({ rig }) {
  byId('speaking').hidden = !rig.speech;
  byId('gemini').hidden = !rig.obs;
  byId('needs-obs').hidden = Boolean(rig.obs);
  document.querySelector('[data-rig=speech]').disabled ||= !rig.obs;
  if (listedFor === rig.speech) return;
  listedFor = rig.speech;
  const names = rig.speech === 'local' && await fetch(address('voices')).then(r => r.json()).catch(() => null);
  offer(byId('voices'), (names || []).map(name => [name]));
}
