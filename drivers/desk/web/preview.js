import { attr, byId, text } from './dom.js';
import { address } from './stream.js';

// preview shows the monitor or the map, and remembers which. The monitor is unloaded while the map is up, to spare the simulator's PC.
export function preview() {
  const [frame, swap] = [byId('preview'), byId('swap')];
  function show(wantsMap) {
    attr(byId('map'), 'hidden', !wantsMap);
    attr(frame, 'hidden', wantsMap);
    frame.contentWindow.location.replace(wantsMap ? 'about:blank' : new URL(address('preview'), location));
    text(swap.firstChild, wantsMap ? 'Monitor' : 'Map');
  }
  swap.onclick = () => {
    show(!frame.hidden);
    localStorage.setItem('map', frame.hidden);
  };
  show(localStorage.getItem('map') === 'true');
}
