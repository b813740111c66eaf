// No simulator gives a track's shape, so the map and the monitor use a generic one.
// Each path starts at the line, mid-straight, with the infield above it.

export const [width, height] = [1000, 480];

export const shapes = {
  road: 'M520 420H190C110 420 62 385 62 322C62 262 112 238 150 205C186 174 150 138 166 100C182 60 240 48 290 66' +
    'C350 88 352 160 412 194C470 226 530 200 570 150C606 104 640 60 720 60H868C940 60 962 140 900 176' +
    'C850 204 770 196 756 244C742 296 820 296 870 312C940 336 930 420 850 420Z',
  oval: 'M500 420H760A180 180 0 0 0 760 60H240A180 180 0 0 0 240 420Z',
};

export function svg(tag, attributes) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// pointsOf returns a shape's length, and evenly spaced points along it.
export function pointsOf(shape, count) {
  const path = svg('path', { d: shapes[shape] });
  const length = path.getTotalLength();
  return { length, points: Array.from({ length: count }, (_, i) => path.getPointAtLength((length * i) / count)) };
}
