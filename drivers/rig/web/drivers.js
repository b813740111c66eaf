// The list of featured drivers.
import { byId, el, list, text } from '../../web/dom.js';
import { fill, offer, status, take } from './fields.js';
import { save } from './link.js';

const keyOf = driver => driver.number || `account ${driver.account}`;
const driversOf = state => state.config.drivers ?? [];

function row(first) {
  const key = keyOf(first);
  const { number, account } = first;
  const doubt = el('p.status');
  const [who, name, onboard, remove] = [el('b'), el('input'), el('select'), el('button', 'Remove')];
  const edit = (field, property) => field.addEventListener('change', () => save(field, { driver: { number, account, [property]: take(field) } }));
  edit(name, 'name');
  edit(onboard, 'onboard');
  remove.addEventListener('click', () => save(remove, { driver: { number, account, remove: true } }));
  name.maxLength = 100;
  return {
    node: el('div.row.driver', who, el('label', 'Name, as it is said', name), el('label', 'Onboard', onboard), remove, doubt),
    update(driver) {
      text(who, driver.number ? `#${driver.number} ${driver.racing ?? ''}` : key);
      doubt.hidden = !driver.doubt;
      status(doubt, false, driver.doubt);
      offer(onboard, [['', 'None'], ...driver.scenes.map(scene => [scene])]);
      fill(name, driver.name);
      fill(onboard, driver.onboard);
    },
  };
}

const showRows = list(byId('drivers'), keyOf, row);

byId('add-driver').addEventListener('submit', event => {
  event.preventDefault();
  const field = byId('new-driver');
  const number = field.value.trim().replace(/^#/, '');
  field.value = '';
  save(field, { driver: { number } });
});

export function showDrivers(state) {
  const cars = state.cars ?? [];
  offer(byId('cars'), cars.map(car => [car.carNumber, car.userName]));
  showRows(driversOf(state).filter(d => !d.background).map(d => (
    { ...d, racing: cars.find(car => car.carNumber === d.number)?.userName, scenes: state.scenes ?? [], doubt: state.doubts[d.number] }
  )));
}
