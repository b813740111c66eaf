import { cross, dot, minus, unit } from './maths.js';

const nearestM = 0.3;

// lens draws the world in perspective, for a camera at from that looks at to. Its zoom is the focal length in frame widths.
export function lens(context, { from, to, zoom }) {
  const { width, height } = context.canvas;
  const ahead = unit(minus(to, from));
  const right = unit(cross(ahead, [0, 0, 1]));
  const up = cross(right, ahead);
  const focal = zoom * width;

  const local = point => {
    const offset = minus(point, from);
    return [dot(offset, right), dot(offset, up), dot(offset, ahead)];
  };
  const onScreen = ([x, y, z]) => [width / 2 + (x * focal) / z, height / 2 - (y * focal) / z];

  // trace adds the part of a polygon that is in front of the camera to the path.
  function trace(polygon) {
    const corners = polygon.map(local);
    const kept = [];
    corners.forEach((a, i) => {
      const b = corners[(i + 1) % corners.length];
      if (a[2] >= nearestM) kept.push(a);
      if (a[2] >= nearestM === b[2] >= nearestM) return;
      const share = (nearestM - a[2]) / (b[2] - a[2]);
      kept.push([a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, nearestM]);
    });
    kept.forEach((corner, i) => context[i ? 'lineTo' : 'moveTo'](...onScreen(corner)));
  }

  return {
    context, width, height, from, focal,
    bearing: Math.atan2(ahead[1], ahead[0]),
    horizon: height / 2 + (focal * ahead[2]) / Math.hypot(ahead[0], ahead[1]),
    depth: point => dot(minus(point, from), ahead),
    // spot returns a point's place on screen, and the pixels in a metre there.
    spot(point) {
      const place = local(point);
      return [...onScreen(place), place[2] < nearestM ? 0 : focal / place[2]];
    },
    // sees reports whether any of a ball could be in the frame.
    sees(point, radiusM) {
      const [x, y, z] = local(point);
      const halfM = ((z + radiusM) * width) / 2 / focal;
      return z > -radiusM && Math.abs(x) < halfM + radiusM && Math.abs(y) < (halfM * height) / width + radiusM;
    },
    // fill paints polygons as one shape, which leaves no seams between them.
    fill(colour, ...polygons) {
      context.beginPath();
      polygons.forEach(trace);
      context.fillStyle = colour;
      context.fill();
    },
  };
}
