// The list of featured drivers.
import { byId, el, list, text } from '../../web/dom.js';
import { fill, offer, take } from './fields.js';
import { save } from './link.js';

const keyOf = driver => driver.number || `account ${driver.account}`;
const driversOf = state => state.config.drivers ?? [];

function row(first) {
  const key = keyOf(first);
  const [who, name, onboard, remove] = [el('b'), el('input'), el('select'), el('button', 'Remove')];
  const edit = (field, property) => field.addEventListener('change', () => {
    const value = take(field);
    save(field, state => ({ drivers: driversOf(state).map(d => (keyOf(d) === key ? { ...d, [property]: value } : d)) }));
  });
  edit(name, 'name');
  edit(onboard, 'onboard');
  remove.addEventListener('click', () => save(remove, state => ({ drivers: driversOf(state).filter(d => keyOf(d) !== key) })));
  name.maxLength = 100;
  return {
    node: el('div.row.driver', who, el('label', 'Name, as it is said', name), el('label', 'Onboard', onboard), remove),
    update(driver) {
      text(who, driver.number ? `#${driver.number} ${driver.racing ?? ''}` : key);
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
  save(field, state => {
    const known = driversOf(state).find(d => d.number === number);
    return { drivers: [...driversOf(state).filter(d => d !== known), { ...known, number, background: false }] };
  });
});

export function showDrivers(state) {
  const cars = state.cars ?? [];
  offer(byId('cars'), cars.map(car => [car.carNumber, car.userName]));
  showRows(driversOf(state).filter(d => !d.background).map(d => (
    { ...d, racing: cars.find(car => car.carNumber === d.number)?.userName, scenes: state.scenes ?? [] }
  )));
}
